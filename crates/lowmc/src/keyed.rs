//! An instance under one key.

use core::fmt;

use tatu_simd_util::wiped::WipedBuffer;
use zeroize::ZeroizeOnDrop;

use crate::circuit::Direction;
use crate::kernels::{Job, RoundKeys};
use crate::{Error, Instance, Options};

/// An instance with the round keys of one key.
///
/// ```
/// use tatu_lowmc::{Instance, Options, Parameters};
///
/// let instance = Instance::new(Parameters::new(128, 80, 31, 12)?);
/// let cipher = instance.cipher(&[9; 10], Options::new())?;
/// let mut blocks = [5; 100 * 16];
/// cipher.encrypt(&mut blocks)?;
/// cipher.decrypt(&mut blocks)?;
/// assert_eq!(blocks, [5; 100 * 16]);
/// # Ok::<(), tatu_lowmc::Error>(())
/// ```
#[derive(Clone)]
pub struct Cipher<'a> {
    instance: &'a Instance,
    /// Both directions have the same slots.
    round_keys: WipedBuffer<u8>,
    options: Options,
}

impl Instance {
    /// Computes the round keys of `key` once, for many calls.
    pub fn cipher(&self, key: &[u8], options: Options) -> Result<Cipher<'_>, Error> {
        self.check_keys(key, 1)?;
        let round_keys = self.program(Direction::Encrypt).schedule(options.backend, key);
        Ok(Cipher { instance: self, round_keys, options })
    }
}

impl Cipher<'_> {
    /// Encrypts any number of blocks, which lie end to end at any alignment.
    pub fn encrypt(&self, blocks: &mut [u8]) -> Result<(), Error> {
        self.process(Direction::Encrypt, blocks)
    }

    /// Decrypts any number of blocks, which lie end to end at any alignment.
    pub fn decrypt(&self, blocks: &mut [u8]) -> Result<(), Error> {
        self.process(Direction::Decrypt, blocks)
    }

    fn process(&self, direction: Direction, blocks: &mut [u8]) -> Result<(), Error> {
        self.instance.check_blocks(blocks)?;
        self.instance
            .program(direction)
            .run(self.options, Job { keys: RoundKeys::Shared(&self.round_keys), blocks });
        Ok(())
    }
}

impl ZeroizeOnDrop for Cipher<'_> {}

impl fmt::Debug for Cipher<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cipher").field("instance", self.instance).finish_non_exhaustive()
    }
}
