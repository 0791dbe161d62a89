//! Evaluating a Boolean circuit in Bristol Fashion, as strictly as any reader would.

/// A circuit of AND, XOR and INV gates, with one output.
#[derive(Debug)]
pub struct Circuit {
    wires: usize,
    input_bits: Vec<usize>,
    output_bits: usize,
    /// Each gate's kind, and its wires, of which the last is its output.
    gates: Vec<(String, Vec<usize>)>,
}

impl Circuit {
    /// Reads the text of a circuit. Panics unless its counts are right.
    pub fn parse(text: &str) -> Self {
        let numbers =
            |line: &str| Vec::from_iter(line.split(' ').map(|word| word.parse().unwrap()));
        let (header, gates) = text.split_once("\n\n").expect("a blank line ends the header");
        let [sizes, inputs, outputs]: [Vec<usize>; 3] =
            Vec::from_iter(header.lines().map(numbers)).try_into().unwrap();
        let gates = Vec::from_iter(gates.lines().map(|line| {
            let (counts_and_wires, kind) = line.rsplit_once(' ').unwrap();
            let mut counts = numbers(counts_and_wires);
            let wires = counts.split_off(2);
            assert_eq!(counts, [wires.len() - 1, 1], "{line}");
            (kind.to_owned(), wires)
        }));
        assert_eq!((sizes.len(), sizes[0]), (2, gates.len()));
        assert_eq!((inputs[0], outputs[0], outputs.len()), (inputs.len() - 1, 1, 2));
        Self { wires: sizes[1], input_bits: inputs[1..].to_vec(), output_bits: outputs[1], gates }
    }

    /// How many gates are of `kind`.
    pub fn count(&self, kind: &str) -> usize {
        self.gates.iter().filter(|gate| gate.0 == kind).count()
    }

    /// Inputs and output are packed from the top bit of the first byte. Panics unless every wire is
    /// set just once, and before it is read.
    pub fn evaluate(&self, inputs: &[&[u8]]) -> Vec<u8> {
        assert_eq!(inputs.len(), self.input_bits.len());
        let mut wires = Vec::new();
        for (bytes, &bits) in inputs.iter().zip(&self.input_bits) {
            assert_eq!(bytes.len(), bits.div_ceil(8));
            wires.extend((0..bits).map(|i| Some(bytes[i / 8] << (i % 8) >= 0x80)));
        }
        wires.resize(self.wires, None);
        for (kind, places) in &self.gates {
            let read = |i: usize| wires[places[i]].expect("the wire is set");
            let value = match (kind.as_str(), places.len()) {
                ("AND", 3) => read(0) & read(1),
                ("XOR", 3) => read(0) ^ read(1),
                ("INV", 2) => !read(0),
                other => panic!("no gate is {other:?}"),
            };
            assert_eq!(wires[places[places.len() - 1]].replace(value), None);
        }
        let bits =
            Vec::from_iter(wires.iter().map(|wire| u8::from(wire.expect("every wire is set"))));
        let bytes = bits[self.wires - self.output_bits..].chunks(8);
        bytes.map(|bits| bits.iter().enumerate().map(|(i, bit)| bit << (7 - i)).sum()).collect()
    }
}
