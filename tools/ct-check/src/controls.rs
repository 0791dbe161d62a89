//! The two kinds of leak that valgrind is trusted to find.

use std::hint::black_box;

use tatu_simd_util::valgrind::mark_secret;

use crate::publish;

pub(crate) fn branch() {
    publish(&[secret_byte()]);
}

pub(crate) fn address() {
    black_box(black_box(&[0u8; 256])[usize::from(secret_byte())]);
}

fn secret_byte() -> u8 {
    let mut byte = 7;
    mark_secret(&mut byte);
    byte
}
