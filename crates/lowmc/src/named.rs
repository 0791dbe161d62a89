//! The six Picnic instances as types.

use cipher::array::Array;
use cipher::consts::{U16, U24, U32, U128};
use cipher::{
    AlgorithmName, Block, BlockCipherDecBackend, BlockCipherDecClosure, BlockCipherDecrypt,
    BlockCipherEncBackend, BlockCipherEncClosure, BlockCipherEncrypt, BlockSizeUser, InOut,
    InOutBuf, Key, KeyInit, KeySizeUser, ParBlocks, ParBlocksSizeUser,
};
use zeroize::ZeroizeOnDrop;

use crate::{Cipher, Error, Instance, Options};

/// What the `cipher` traits hand their blocks to.
struct Batches<'a, T>(&'a T);

impl<T: BlockSizeUser> BlockSizeUser for Batches<'_, T> {
    type BlockSize = T::BlockSize;
}

impl<T: BlockSizeUser> ParBlocksSizeUser for Batches<'_, T> {
    type ParBlocksSize = U128;
}

macro_rules! direction {
    ($len:literal, $verb:literal, $method:ident, $one:ident, $eight:ident, $sixteen:ident, $slice:ident) => {
        #[doc = concat!($verb, " one block.")]
        pub fn $one(&self, block: &mut [u8; $len]) -> Result<(), Error> {
            self.0.$method(block)
        }

        #[doc = concat!($verb, " eight blocks at once.")]
        pub fn $eight(&self, blocks: &mut [[u8; $len]; 8]) -> Result<(), Error> {
            self.$slice(blocks)
        }

        #[doc = concat!($verb, " sixteen blocks at once.")]
        pub fn $sixteen(&self, blocks: &mut [[u8; $len]; 16]) -> Result<(), Error> {
            self.$slice(blocks)
        }

        #[doc = concat!($verb, " any number of blocks.")]
        pub fn $slice(&self, blocks: &mut [[u8; $len]]) -> Result<(), Error> {
            self.0.$method(blocks.as_flattened_mut())
        }
    };
}

macro_rules! cipher_direction {
    ($Type:ident, $slice:ident, $Trait:ident::$with_backend:ident, $Closure:ident,
        $Backend:ident::{$block:ident, $parallel:ident, $tail:ident}) => {
        impl $Trait for $Type {
            fn $with_backend(&self, closure: impl $Closure<BlockSize = Self::BlockSize>) {
                closure.call(&Batches(self));
            }
        }

        impl $Backend for Batches<'_, $Type> {
            fn $block(&self, block: InOut<'_, '_, Block<Self>>) {
                let block = block.into_out_with_copied_in();
                self.$tail(core::slice::from_mut(block).into());
            }

            fn $parallel(&self, blocks: InOut<'_, '_, ParBlocks<Self>>) {
                self.$tail(blocks.into_buf());
            }

            fn $tail(&self, blocks: InOutBuf<'_, '_, Block<Self>>) {
                let blocks = Array::cast_slice_to_core_mut(blocks.into_out_with_copied_in());
                self.0.$slice(blocks).expect("whole bytes have no padding");
            }
        }
    };
}

macro_rules! instance {
    ($Type:ident, $name:literal, $which:literal, $len:literal, $users:literal $(, $Size:ty)?) => {
        #[doc = concat!("LowMC ", $name, ", of ", $users, ", under one key. It is safe for one block per key only.")]
        ///
        /// The only error of its methods is a padding bit that is set, where there are any.
        ///
        /// ```
        #[doc = concat!("let cipher = tatu_lowmc::", stringify!($Type), "::with_key(&[0x80; ", $len, "])?;")]
        #[doc = concat!("cipher.encrypt_one(&mut [0; ", $len, "])?;")]
        /// # Ok::<(), tatu_lowmc::Error>(())
        /// ```
        #[derive(Clone, Debug)]
        pub struct $Type(Cipher<'static>);

        impl $Type {
            /// The shared instance, which also takes a key for each block, and [`Options`].
            pub fn instance() -> &'static Instance {
                Instance::picnic($which)
            }

            /// Computes the round keys of `key`.
            pub fn with_key(key: &[u8; $len]) -> Result<Self, Error> {
                Self::instance().cipher(key, Options::new()).map(Self)
            }

            direction!($len, "Encrypts", encrypt, encrypt_one, encrypt_8, encrypt_16, encrypt_slice);
            direction!($len, "Decrypts", decrypt, decrypt_one, decrypt_8, decrypt_16, decrypt_slice);
        }

        impl ZeroizeOnDrop for $Type {}

        impl AlgorithmName for $Type {
            fn write_alg_name(f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.write_str(concat!("LowMC-", $name))
            }
        }

        $(
            impl KeySizeUser for $Type {
                type KeySize = $Size;
            }

            impl BlockSizeUser for $Type {
                type BlockSize = $Size;
            }

            impl KeyInit for $Type {
                fn new(key: &Key<Self>) -> Self {
                    Self::with_key(&key.0).expect("whole bytes have no padding")
                }
            }

            cipher_direction!(
                $Type, encrypt_slice, BlockCipherEncrypt::encrypt_with_backend, BlockCipherEncClosure,
                BlockCipherEncBackend::{encrypt_block, encrypt_par_blocks, encrypt_tail_blocks}
            );
            cipher_direction!(
                $Type, decrypt_slice, BlockCipherDecrypt::decrypt_with_backend, BlockCipherDecClosure,
                BlockCipherDecBackend::{decrypt_block, decrypt_par_blocks, decrypt_tail_blocks}
            );
        )?
    };
}

instance!(Lowmc129_129_4, "129-129-4", 0, 17, "picnic3-L1");
instance!(Lowmc192_192_4, "192-192-4", 1, 24, "picnic3-L3", U24);
instance!(Lowmc255_255_4, "255-255-4", 2, 32, "picnic3-L5");
instance!(Lowmc128_128_20, "128-128-20", 3, 16, "picnic-L1-FS", U16);
instance!(Lowmc192_192_30, "192-192-30", 4, 24, "picnic-L3-FS", U24);
instance!(Lowmc256_256_38, "256-256-38", 5, 32, "picnic-L5-FS", U32);
