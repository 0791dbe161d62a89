//! An instance: its matrices and constants, and the checks on what it is given.

use alloc::boxed::Box;
use core::fmt;

use once_cell::race::OnceBox;

use crate::bristol::Bristol;
use crate::circuit::{Circuit, Direction};
use crate::kernels::{Job, Program, RoundKeys};
use crate::matrices::Matrices;
use crate::padding::first_padded;
use crate::{Error, Matrix, Options, Parameters};

/// The keys of a batch.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Keys<'a> {
    /// One key for all blocks.
    One(&'a [u8]),
    /// A key for each block, end to end.
    PerBlock(&'a [u8]),
}

/// The matrices and constants of one choice of [`Parameters`]. Threads can share one.
///
/// The [crate's front page](crate) has an example.
///
/// # Memory
///
/// The matrices take about `r·n·(n + k) / 8` bytes, with rows rounded up to 256 bits: from 37 KiB
/// for 129-129-4 and 616 KiB for 256-256-38 to 256 MiB at the limits. Their inverses, a circuit
/// for each direction, and each kernel's tables for it are added when first used. A circuit is no
/// larger than the matrices, and tables are from one to four times their circuit.
/// [`memory`](Self::memory) gives the present sum.
pub struct Instance {
    matrices: Matrices,
    programs: [OnceBox<Program>; 2],
    program_of_masks: OnceBox<Program>,
}

impl Instance {
    /// Generates the instance. The time goes with its size: milliseconds for the Picnic instances,
    /// and tens of seconds at the limits.
    pub fn new(parameters: Parameters) -> Self {
        Self {
            matrices: Matrices::generate(parameters),
            programs: Default::default(),
            program_of_masks: OnceBox::new(),
        }
    }

    /// The one copy, generated at first use, of one of [`Parameters::PICNIC`].
    pub fn shared(parameters: Parameters) -> Option<&'static Self> {
        Parameters::PICNIC.iter().position(|&known| known == parameters).map(Self::picnic)
    }

    pub(crate) fn picnic(which: usize) -> &'static Self {
        static SHARED: [OnceBox<Instance>; 6] = [const { OnceBox::new() }; 6];
        SHARED[which].get_or_init(|| Box::new(Self::new(Parameters::PICNIC[which])))
    }

    /// The instance's parameters.
    pub fn parameters(&self) -> Parameters {
        self.matrices.parameters
    }

    /// `L_1` to `L_r`. Round `i` computes `L_i·S(state) + C_i + K_i·key`.
    pub fn linear_layers(&self) -> &[Matrix] {
        &self.matrices.linear_layers
    }

    /// The inverses of `L_1` to `L_r`.
    pub fn inverse_linear_layers(&self) -> &[Matrix] {
        self.matrices.inverse_linear_layers()
    }

    /// `C_1` to `C_r`, as the rows of a matrix.
    pub fn round_constants(&self) -> &Matrix {
        &self.matrices.round_constants
    }

    /// `K_0` to `K_r`. The first state is `plaintext + K_0·key`.
    pub fn key_matrices(&self) -> &[Matrix] {
        &self.matrices.key_matrices
    }

    /// The encryption as a Boolean circuit, to be written out as text in Bristol Fashion.
    ///
    /// Its inputs are the key and then the plaintext, and its output is the ciphertext. Within each,
    /// wire `i` is bit `i`, and bit 0 is the top bit of the first byte. The gates are `AND`, `XOR` and
    /// `INV`. There are `3mr` AND gates, at a depth of `r`.
    ///
    /// To save XOR gates, a matrix's rows share their partial sums, and an instance with few S-boxes
    /// has reduced round keys and linear layers. So the states between rounds need not be wires.
    ///
    /// ```
    /// let circuit = tatu_lowmc::Lowmc129_129_4::instance().bristol_fashion().to_string();
    /// assert_eq!(circuit.lines().nth(1), Some("2 129 129"));
    /// assert_eq!(circuit.matches("AND").count(), 516);
    /// ```
    pub fn bristol_fashion(&self) -> impl fmt::Display {
        Bristol(&self.program(Direction::Encrypt).circuit)
    }

    /// The bytes of matrices and tables that the instance holds now.
    pub fn memory(&self) -> usize {
        let programs = self.programs.iter().chain([&self.program_of_masks]);
        let programs = programs.filter_map(OnceBox::get).map(Program::memory);
        self.matrices.memory() + programs.sum::<usize>()
    }

    /// Encrypts any number of blocks, which lie end to end at any alignment.
    pub fn encrypt(&self, keys: Keys<'_>, blocks: &mut [u8]) -> Result<(), Error> {
        self.encrypt_with(keys, blocks, Options::new())
    }

    /// Decrypts any number of blocks, which lie end to end at any alignment.
    pub fn decrypt(&self, keys: Keys<'_>, blocks: &mut [u8]) -> Result<(), Error> {
        self.decrypt_with(keys, blocks, Options::new())
    }

    /// Like [`encrypt`](Self::encrypt), working as `options` say.
    pub fn encrypt_with(
        &self,
        keys: Keys<'_>,
        blocks: &mut [u8],
        options: Options,
    ) -> Result<(), Error> {
        self.process(Direction::Encrypt, keys, blocks, options)
    }

    /// Like [`decrypt`](Self::decrypt), working as `options` say.
    pub fn decrypt_with(
        &self,
        keys: Keys<'_>,
        blocks: &mut [u8],
        options: Options,
    ) -> Result<(), Error> {
        self.process(Direction::Decrypt, keys, blocks, options)
    }

    fn process(
        &self,
        direction: Direction,
        keys: Keys<'_>,
        blocks: &mut [u8],
        options: Options,
    ) -> Result<(), Error> {
        let count = self.check_blocks(blocks)?;
        let (bytes, wanted) = match keys {
            Keys::One(key) => (key, 1),
            Keys::PerBlock(keys) => (keys, count),
        };
        self.check_keys(bytes, wanted)?;
        let program = self.program(direction);
        if wanted == count {
            program.run(options, Job { keys: RoundKeys::From(bytes), blocks });
        } else {
            let round_keys = program.schedule(options.backend, bytes);
            program.run(options, Job { keys: RoundKeys::Shared(&round_keys), blocks });
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn program(&self, direction: Direction) -> &Program {
        self.programs[direction as usize]
            .get_or_init(|| Box::new(Program::new(Circuit::new(&self.matrices, direction))))
    }

    pub(crate) fn program_of_masks(&self) -> &Program {
        self.program_of_masks
            .get_or_init(|| Box::new(Program::new(Circuit::of_masks(&self.matrices))))
    }

    /// Returns how many blocks there are.
    #[inline]
    pub(crate) fn check_blocks(&self, blocks: &[u8]) -> Result<usize, Error> {
        let (block_len, found) = (self.matrices.parameters.block_len(), blocks.len());
        if !found.is_multiple_of(block_len) {
            return Err(Error::DataLength { block_len, found });
        }
        let padded = first_padded(blocks, self.matrices.parameters.block_bits());
        padded.map_or(Ok(found / block_len), |index| Err(Error::BlockPadding { index }))
    }

    #[inline]
    pub(crate) fn check_keys(&self, keys: &[u8], count: usize) -> Result<(), Error> {
        let (expected, found) =
            (count.saturating_mul(self.matrices.parameters.key_len()), keys.len());
        if found != expected {
            return Err(Error::KeyLength { expected, found });
        }
        first_padded(keys, self.matrices.parameters.key_bits())
            .map_or(Ok(()), |index| Err(Error::KeyPadding { index }))
    }
}

impl fmt::Debug for Instance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Instance")
            .field("parameters", &self.matrices.parameters)
            .finish_non_exhaustive()
    }
}

impl fmt::Debug for Keys<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if let Self::One(_) = self { "One(..)" } else { "PerBlock(..)" })
    }
}
