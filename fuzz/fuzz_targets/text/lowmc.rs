//! The lines of `tatu lowmc`.

use std::io::{self, Read};
use std::sync::LazyLock;

use tatu::fuzzing::encrypt_lines;
use tatu_fuzz::{Input, noise};
use tatu_lowmc::{Instance, Keys, Parameters};

use crate::save;

/// Keys of two bytes and blocks of one, each ending in a bit of padding: good lines are easy to find.
static TINY: LazyLock<Instance> =
    LazyLock::new(|| Instance::new(Parameters::new(7, 15, 2, 3).unwrap()));

/// Delivers a few bytes at a time, as a pipe may.
struct Trickle<'a>(Input<'a>, usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.up_to(self.1.min(buffer.len())).read(buffer)
    }
}

pub(crate) fn any_seeds() -> Vec<Vec<u8>> {
    let text = "# key, block\r\n0102 04\n\"0xAB:cc\";\"10\"\r> 0000 fe # last\n0001 00\n";
    (0..6).map(|choice| [vec![choice], save(text, &mut Input(&[choice]))].concat()).collect()
}

/// Neither the answers nor the complaint depend on where reads end.
pub(crate) fn check_any(mut input: Input) {
    let (step, file) = (1 + input.below(40), input.0);
    // Longer lines are refused, and a pipe could cut them differently.
    let file = &file[..file.len().min(8000)];
    assert_eq!(encrypt_lines(&TINY, Trickle(Input(file), step)), encrypt_lines(&TINY, file));
}

pub(crate) fn written_seeds() -> Vec<Vec<u8>> {
    let even = Vec::from_iter(noise(120).iter().map(|byte| byte & !1));
    (0..6).map(|choice| [&[choice; 3], &even[..]].concat()).collect()
}

/// Each line is answered as the library would, up to the first that it refuses.
pub(crate) fn check_written(mut input: Input) {
    let (step, line_end) = (1 + input.below(256), input.choose(&["\n", "\r\n", "\r"]));
    let mut encoding = Input(input.up_to(1));
    let (mut text, mut expected, mut bad_line) = (String::new(), String::new(), None);
    for (number, &[style, high, low, block]) in (1..).zip(input.0.as_chunks().0) {
        let (key, mut blocks) = ([high, low], [block]);
        text += &match style / 2 % 4 {
            0 => format!("{high:02x}{low:02x} {block:02x}{line_end}"),
            1 => format!("\t0x{high:02X}{low:02X},\u{a0}0X{block:02X} {line_end}"),
            2 => format!("> \"{high:02x}:{low:02x}\";\"{block:02x}\" # Grüße, 00{line_end}"),
            _ => {
                text.extend([" ", line_end]);
                continue;
            }
        };
        match TINY.encrypt(Keys::One(&key), &mut blocks) {
            _ if bad_line.is_some() => {}
            Ok(()) => expected += &format!("{:02x}\n", blocks[0]),
            Err(_) => bad_line = Some(number),
        }
    }
    let (output, complaint) =
        encrypt_lines(&TINY, Trickle(Input(&save(&text, &mut encoding)), step));
    assert_eq!(String::from_utf8(output).unwrap(), expected);
    assert_eq!(complaint.is_some(), bad_line.is_some(), "{complaint:?}");
    if let Some((complaint, number)) = complaint.zip(bad_line) {
        assert!(complaint.contains(&format!("line {number}:")), "{complaint}");
    }
}
