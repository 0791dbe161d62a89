//! What to do about a key file that is refused. A message is a line with the cause, then advice.

use tatu_ecc::Error;
use tatu_ecc::formats::CurveId;

pub(super) fn explain(error: Error) -> String {
    let advice = match error {
        Error::EncryptedKey => {
            "Decrypt it on the way in: `openssl pkey -in KEY | tatu COMMAND --key -`. \
             An XMSS key of Botan goes to `tatu xmss import`."
        }
        Error::OtherCurve { .. } => "The supported curves are P-256, P-384 and P-521.",
        Error::OtherAlgorithm { .. } => "`tatu algs` lists those that are.",
        Error::OtherFormat { name: "OpenSSH" | "SSH2", .. } => {
            "Convert an ECDSA key: `ssh-keygen -p -m PEM -f COPY` rewrites a copy of a secret key, \
             and `ssh-keygen -e -m PKCS8 -f KEY` prints its public key."
        }
        Error::OtherFormat { name: "PKCS#12", .. } => {
            "`openssl pkcs12 -in FILE -nodes` prints its key and certificate as PEM."
        }
        Error::OtherFormat { .. } => "Export it as PEM from the program that made it.",
        Error::UnnamedCurve => {
            "Export it again with its curve. Before a secret key in PEM, you can also put what \
             `openssl ecparam -name CURVE` prints."
        }
        Error::SeveralKeys => "Copy the one you mean to a file of its own.",
        Error::NotSecretKey => "Give the .key file that `tatu keygen` wrote.",
        _ => "Get an intact copy of the file.",
    };
    format!("{error}\n{advice}")
}

/// The message for a file that is known to be of another format or algorithm.
pub(crate) fn name_foreign_key(file: &[u8]) -> Option<String> {
    [CurveId::of_der(file), CurveId::of_pem(file)].into_iter().find_map(|curve| match curve {
        Err(error @ (Error::OtherFormat { .. } | Error::OtherAlgorithm { name: Some(_), .. })) => {
            Some(explain(error))
        }
        _ => None,
    })
}
