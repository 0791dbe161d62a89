//! Signs with a key in a file, and shows what happens when a backup of that file is restored.

use std::error::Error;
use std::fs;

use tatu_xmss::file::{FileError, FileStore};
use tatu_xmss::{Options, SignError, SigningKey};

fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("release.key");
    let set = "XMSSMT-SHA2_20/4_256".parse()?;
    let key = SigningKey::generate(set, &mut getrandom::SysRng, &Options::new())?;
    let public = key.verifying_key().clone();
    FileStore::create(&path, key, None)?;
    let backup = fs::read(&path)?;

    let signer = FileStore::open(&path)?.signer(Options::new())?;
    public.verify(b"firmware 1.0", &signer.sign(b"firmware 1.0")?)?;
    println!("signed; {} signatures are left", signer.store().status()?.remaining);

    fs::write(&path, backup)?;
    let restored = FileStore::open(&path)?.signer(Options::new())?;
    let Err(SignError::Store(FileError::BehindLog { logged_next, .. })) =
        restored.sign(b"firmware 1.1")
    else {
        return Err("the backup was not stopped".into());
    };
    println!("the restored backup refuses: its log is at index {logged_next}");

    // The log was not restored with the key, so it knows every index that was spent.
    restored.store().advance(logged_next, None)?;
    public.verify(b"firmware 1.1", &restored.sign(b"firmware 1.1")?)?;
    println!("advanced past the spent index, it signs again");
    Ok(())
}
