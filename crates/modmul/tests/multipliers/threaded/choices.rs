//! What is refused, what is chosen, and what stays off the heap.

use tatu_modmul::threaded::{Method, Threaded};
use tatu_modmul::{Error, Modulus, Multiplier};
use tatu_testkit::heap::peak_of;

use super::{methods, pool};

fn modulus(bits: usize, byte: u8) -> Modulus {
    Modulus::from_be_bytes(&vec![byte; bits / 8]).unwrap()
}

#[test]
fn bad_arguments_are_refused() {
    let refusal = |byte, method, threads| Threaded::new(modulus(256, byte), method, threads).err();
    for parts in [0, 1, 9, usize::MAX] {
        for method in [Method::MultipartiteV1 { parts }, Method::MultipartiteV2 { parts }] {
            let error = refusal(0xfd, method, 2);
            assert!(
                matches!(error, Some(Error::PartsOutOfRange { parts: found, .. }) if found == parts),
                "{error:?}"
            );
        }
    }
    for method in methods() {
        assert_eq!(refusal(0xfd, method, 0), Some(Error::NoThreads));
        let expected = (method != Method::Barrett).then_some(Error::EvenModulus);
        assert_eq!(refusal(0xfe, method, 2), expected);
    }
}

#[test]
#[should_panic = "residues of different forms"]
fn forms_do_not_mix() {
    let [a, b] = [Method::Montgomery, Method::Bipartite]
        .map(|method| Threaded::new(modulus(256, 0xfd), method, 2).unwrap());
    let _ = a.one() * b.one();
}

#[test]
fn the_automatic_choice_uses_threads_only_where_they_win() {
    let choice = |threads, bits, byte| {
        let ring = pool(threads).install(|| Threaded::automatic(modulus(bits, byte)));
        let x = ring.residue(&[12]).unwrap();
        assert!(ring.scope(|| x.square()) == ring.residue(&[144]).unwrap());
        (ring.method(), ring.threads())
    };
    assert_eq!(choice(4, 8192, 0xfd), (Method::Montgomery, 1));
    assert_eq!(choice(4, 2048, 0xfe), (Method::Barrett, 1));
    assert_eq!(choice(1, 65_536, 0xfd), (Method::Montgomery, 1));
    assert_eq!(choice(4, 8192, 0xfe), (Method::Barrett, 1));
    let has_cores = std::thread::available_parallelism().unwrap().get() > 1;
    let expected = if has_cores { (Method::Bipartite, 2) } else { (Method::Montgomery, 1) };
    assert_eq!(choice(4, 65_536, 0xfd), expected);
    assert_eq!(choice(4, 16_384, 0xfe), (Method::Barrett, expected.1));
}

#[test]
fn products_do_not_allocate() {
    pool(2).install(|| {
        for method in methods() {
            let ring = Threaded::new(modulus(4096, 0xfd), method, 3).unwrap();
            let (mut a, b) = (ring.reduce(&[7; 600]), ring.reduce(&[9; 600]));
            let mut products = || {
                a *= &b;
                a.square_in_place();
            };
            assert_eq!(peak_of(&mut products).1, 0, "{method}");
            // Calling back a helper that the scheduler kept idle allocates, so one try may fail.
            assert!(ring.scope(|| (0..100).any(|_| peak_of(&mut products).1 == 0)), "{method}");
            assert!(peak_of(|| ring.scope(products)).1 > 0, "the meter sees nothing");
        }
    });
}
