//! An instance's encryption as a Boolean circuit in Bristol Fashion.
//!
//! The steps of the [circuit](crate::circuit) are run on wires instead of bits. They run twice, once
//! to count the gates and once to write them, because the header needs the count and the gates of a
//! large instance would not fit in memory.

use alloc::vec;
use alloc::vec::Vec;
use core::fmt;

use crate::Matrix;
use crate::circuit::{Circuit, Step};

/// The most columns of a matrix whose sums are shared among its rows.
const WIDEST_TABLE: usize = 8;

pub(crate) struct Bristol<'a>(pub(crate) &'a Circuit);

impl fmt::Display for Bristol<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (n, k) = (self.0.parameters.block_bits(), self.0.parameters.key_bits());
        let wires = Gates { wires: k + n, output: None }.encrypt(self.0)?;
        writeln!(f, "{} {wires}\n2 {k} {n}\n1 {n}\n", wires - k - n)?;
        Gates { wires: k + n, output: Some(f) }.encrypt(self.0).map(drop)
    }
}

/// The value of a wire, or zero, plus a constant. Constants so cost no gate until an AND needs them.
#[derive(Clone, Copy, Default)]
struct Bit {
    wire: Option<usize>,
    is_inverted: bool,
}

impl Bit {
    fn of(wire: usize) -> Self {
        Self { wire: Some(wire), is_inverted: false }
    }
}

/// Numbers the gates, each of which makes the next wire.
struct Gates<'a, 'b> {
    wires: usize,
    /// `None` while they are only counted.
    output: Option<&'a mut fmt::Formatter<'b>>,
}

impl Gates<'_, '_> {
    /// Returns how many wires there are.
    fn encrypt(mut self, circuit: &Circuit) -> Result<usize, fmt::Error> {
        let (map, parameters) = (&circuit.map, circuit.parameters);
        let (n, k) = (parameters.block_bits(), parameters.key_bits());
        let mut memory = vec![Bit::default(); 8 * map.end];
        (0..k).for_each(|i| memory[8 * map.key + i] = Bit::of(i));
        (0..n).for_each(|i| memory[8 * map.block + i] = Bit::of(k + i));
        for (i, bit) in memory[8 * map.slots..][..8 * map.slots_len].iter_mut().enumerate() {
            bit.is_inverted = circuit.constants[i / 8] << (i % 8) >= 0x80;
        }
        for &step in &circuit.steps {
            match step {
                Step::Multiply { matrix, from, to } => {
                    let matrix = &circuit.matrices[matrix];
                    let input = memory[8 * from..][..matrix.columns()].to_vec();
                    self.add_product(matrix, &input, &mut memory[8 * to..][..matrix.rows()])?;
                }
                Step::Substitute { from, to } => {
                    let input = memory[8 * from..][..8 * map.layer_len].to_vec();
                    let output = &mut memory[8 * to..][..input.len()];
                    if circuit.is_reduced {
                        output.fill(Bit::default());
                    } else {
                        output.copy_from_slice(&input);
                    }
                    let boxes = input.as_chunks().0.iter().zip(output.chunks_exact_mut(3));
                    for (&input, output) in boxes.take(parameters.sboxes()) {
                        let change = self.change(input)?;
                        self.add(&change, output)?;
                    }
                }
                Step::Add { from, to } => {
                    let input = memory[8 * from..][..n].to_vec();
                    self.add(&input, &mut memory[8 * to..])?;
                }
                Step::Clear { to } => memory[8 * to..][..n].fill(Bit::default()),
            }
        }
        // The outputs must be the last wires, and not every reader knows a gate that copies.
        let results = memory[8 * map.result..][..n].iter();
        let inverses = results.map(|&bit| self.wire(Bit { is_inverted: !bit.is_inverted, ..bit }));
        for inverse in inverses.collect::<Result<Vec<_>, _>>()? {
            self.gate(&[inverse], "INV")?;
        }
        Ok(self.wires)
    }

    /// What an S-box adds to its bits `c, b, a`.
    fn change(&mut self, [c, b, a]: [Bit; 3]) -> Result<[Bit; 3], fmt::Error> {
        let [c, b, a] = [self.wire(c)?, self.wire(b)?, self.wire(a)?];
        let [ab, ac, bc] =
            [self.gate(&[a, b], "AND")?, self.gate(&[a, c], "AND")?, self.gate(&[b, c], "AND")?];
        let a_plus_b = self.gate(&[a, b], "XOR")?;
        Ok([self.gate(&[a_plus_b, ab], "XOR")?, self.gate(&[a, ac], "XOR")?, bc].map(Bit::of))
    }

    /// The method of four Russians: each sum of a few inputs is made once, if any row takes it.
    fn add_product(&mut self, matrix: &Matrix, input: &[Bit], sums: &mut [Bit]) -> fmt::Result {
        // A table has at most so many sums to make, and all but one row in its size add one.
        let cost = |&width: &usize| {
            let (size, rows) = (1 << width, sums.len());
            input.len().div_ceil(width) * (size - width - 1 + rows - rows / size)
        };
        let width = (1..=WIDEST_TABLE).min_by_key(cost).unwrap_or(1);
        for (group, input) in input.chunks(width).enumerate() {
            let mut table = [None; 1 << WIDEST_TABLE];
            table[0] = Some(Bit::default());
            for (row, sum) in sums.iter_mut().enumerate() {
                let picks = usize::from(matrix.bits(row, group * width, input.len()));
                let part = self.sum_of(picks, input, &mut table)?;
                *sum = self.xor(*sum, part)?;
            }
        }
        Ok(())
    }

    /// The sum of the inputs that `picks` has a bit for, the last input's lowest.
    fn sum_of(
        &mut self,
        picks: usize,
        input: &[Bit],
        table: &mut [Option<Bit>],
    ) -> Result<Bit, fmt::Error> {
        if let Some(sum) = table[picks] {
            return Ok(sum);
        }
        let others = self.sum_of(picks & (picks - 1), input, table)?;
        let sum = self.xor(others, input[input.len() - 1 - picks.trailing_zeros() as usize])?;
        Ok(*table[picks].insert(sum))
    }

    fn add(&mut self, bits: &[Bit], sums: &mut [Bit]) -> fmt::Result {
        for (sum, &bit) in sums.iter_mut().zip(bits) {
            *sum = self.xor(*sum, bit)?;
        }
        Ok(())
    }

    fn xor(&mut self, x: Bit, y: Bit) -> Result<Bit, fmt::Error> {
        let wire = match (x.wire, y.wire) {
            (Some(x), Some(y)) => Some(self.gate(&[x, y], "XOR")?),
            (x, y) => x.or(y),
        };
        Ok(Bit { wire, is_inverted: x.is_inverted ^ y.is_inverted })
    }

    /// A wire that has the value of a bit of the state.
    fn wire(&mut self, bit: Bit) -> Result<usize, fmt::Error> {
        let wire = bit.wire.expect("the linear layers are invertible, so the plaintext reaches it");
        if bit.is_inverted { self.gate(&[wire], "INV") } else { Ok(wire) }
    }

    fn gate(&mut self, inputs: &[usize], kind: &str) -> Result<usize, fmt::Error> {
        let wire = self.wires;
        self.wires += 1;
        if let Some(f) = &mut self.output {
            write!(f, "{} 1", inputs.len())?;
            inputs.iter().try_for_each(|input| write!(f, " {input}"))?;
            writeln!(f, " {wire} {kind}")?;
        }
        Ok(wire)
    }
}
