//! `tatu derive`.

use zeroize::Zeroizing;

use crate::algorithm::Algorithm;
use crate::args::{Derive, Machine};
use crate::input;
use crate::output::Output;
use crate::public_key::PublicKey;
use crate::report::{Failure, Result};
use crate::secret_key::SecretKey;

pub(super) fn run(args: &Derive, machine: Machine) -> Result<()> {
    input::check_single_stdin([&args.key, &args.public_key].into_iter())?;
    let key = match SecretKey::open(&args.key)? {
        SecretKey::Ecc(key) => key,
        other => {
            let algorithm = other.public_key().algorithm();
            return Err(Failure::at(&args.key, format_args!("a key of {algorithm} only signs"))
                .advise("`tatu derive` takes keys on P-256, P-384 and P-521."));
        }
    };
    let curve = key.public.curve;
    let (path, file) = (&args.public_key, input::read_key_file(&args.public_key)?);
    // A raw point names no curve, and only the secret key's will do.
    let peer = PublicKey::from_file(path, &file, args.alg)
        .or_else(|_| PublicKey::from_file(path, &file, args.alg.or(Some(Algorithm::Ecc(curve)))))?;
    let secret = match peer {
        PublicKey::Ecc(peer) if peer.curve == curve => key.agree(&peer, machine)?,
        other => {
            let theirs = other.algorithm();
            let cause = format!("the key is {theirs}, but the secret key is on the curve {curve}");
            return Err(Failure::at(path, cause).advise("Both keys must be on the same curve."));
        }
    };
    let mut line = Zeroizing::new(vec![b'\n'; 2 * secret.len() + 1]);
    base16ct::lower::encode(&secret, &mut line).expect("each byte has room for two digits");
    Output::Stdout.write(&line)
}
