//! `tatu derive` writes the ECDH secret of two keys.

use zeroize::Zeroizing;

use crate::args::Derive;
use crate::input;
use crate::output::Output;
use crate::reader::KeyReader;
use crate::registry::Registry;
use crate::report::{Failure, Result};

pub(super) fn run(args: &Derive, registry: Registry) -> Result<()> {
    let inputs = [&args.key, &args.public_key].into_iter();
    input::check_single_stdin(inputs.chain(&args.unlock.passphrase_file))?;
    let key = KeyReader::open(&args.key, registry)?.secret_key(&args.unlock)?;
    let ours = key.public_key().algorithm();
    let Some(agreement) = key.agreement() else {
        return Err(Failure::at(&args.key, format_args!("a key of {ours} only signs"))
            .advise("`tatu derive --help` says which keys it takes."));
    };
    let file = KeyReader::open(&args.public_key, registry)?;
    // A raw point names no curve, and only the secret key's will do.
    let named = args.alg.as_ref().or(file.contents.bare.as_ref().map(|_| &ours));
    let peer = file.public_key(named)?;
    let theirs = peer.algorithm();
    if theirs != ours {
        let cause = format!("the key is {theirs}, but the secret key is on the curve {ours}");
        return Err(Failure::at(file.path, cause).advise("Both keys must be on the same curve."));
    }
    let secret = agreement.agree(&peer.to_raw())?;
    let mut line = Zeroizing::new(vec![b'\n'; 2 * secret.len() + 1]);
    base16ct::lower::encode(&secret, &mut line).expect("each byte has room for two digits");
    Output::Stdout.write(&line)
}
