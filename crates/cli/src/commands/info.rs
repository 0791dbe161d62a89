//! `tatu info` describes a key or certificate.

use serde_json::Value;

use crate::args::Info;
use crate::family::{Facts, Storage};
use crate::quoting::escaped;
use crate::reader::KeyReader;
use crate::registry::Registry;
use crate::report::Result;
use crate::{input, output};

pub(super) fn run(args: &Info, registry: Registry) -> Result<()> {
    input::check_single_stdin([&args.file].into_iter().chain(&args.unlock.passphrase_file))?;
    let file = KeyReader::open(&args.file, registry)?;
    let (public, secret) = file.either_key(args.alg.as_ref(), &args.unlock)?;
    let mut facts: Facts = vec![
        ("kind", if secret.is_some() { "secret" } else { "public" }.into()),
        ("algorithm", public.algorithm().to_string().into()),
        ("fingerprint", public.to_pem().fingerprint().into()),
    ];
    facts.extend(public.sizes());
    facts.extend(public.facts());
    if let Some(secret) = secret {
        facts.push(("encrypted", super::is_encrypted(&file, &*secret)?.into()));
        if let Storage::Stateful(state) = secret.storage() {
            facts.extend(state.facts()?);
        }
    }
    if args.json {
        return output::print_json(&Value::from_iter(facts));
    }
    output::print_listing(&facts.into_iter().map(line).collect::<String>())
}

fn line((name, value): (&str, Value)) -> String {
    let value = match value {
        Value::String(text) => escaped(&text),
        Value::Bool(flag) => if flag { "yes" } else { "no" }.into(),
        other => other.to_string(),
    };
    format!("{:<17}{value}\n", name.replace('_', " ") + ":")
}
