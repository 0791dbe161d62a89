//! `tatu info`.

use serde_json::Value;

use crate::args::Info;
use crate::public_key::{Facts, PublicKey};
use crate::report::Result;
use crate::secret_key::SecretKey;
use crate::{input, output};

pub(super) fn run(args: &Info) -> Result<()> {
    let file = input::read_key_file(&args.file)?;
    let facts = if SecretKey::is_in(&file) {
        let key = SecretKey::from_file(&args.file, &file)?;
        let public = key.public_key();
        // Decoding the public half applies the same check of --alg as for a public file.
        PublicKey::from_file(&args.file, public.to_pem().as_bytes(), args.alg)?;
        [vec![("kind", "secret".into())], public.facts(), key.facts()?].concat()
    } else {
        let key = PublicKey::from_file(&args.file, &file, args.alg)?;
        [vec![("kind", "public".into())], key.facts()].concat()
    };
    output::print_listing(&if args.json { as_json(facts) } else { as_table(facts) })
}

fn as_json(facts: Facts) -> String {
    format!("{}\n", Value::from_iter(facts))
}

fn as_table(facts: Facts) -> String {
    let line = |(name, value): (&str, Value)| {
        let value = match value {
            Value::String(text) => text,
            Value::Bool(flag) => if flag { "yes" } else { "no" }.into(),
            other => other.to_string(),
        };
        format!("{:<17}{value}\n", name.replace('_', " ") + ":")
    };
    facts.into_iter().map(line).collect()
}
