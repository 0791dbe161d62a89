//! Scalar multiplication by the textbook methods. A pass reads a scalar from bytes, multiplies the
//! generator by it, and writes the uncompressed point. Curves and stored points are set up before.

use std::hint::black_box;

use sha2::{Digest, Sha512};
use tatu_ecc::custom::{Curve, Point, Scalar, Table, prime_of};
use tatu_ecc::methods::{self, Coordinates, Doublings, Method, Width, binary};
use tatu_ecc::{Curve as Named, K233, P256, P384, P521, Ss1536};
use tatu_modmul::threaded::{self, Threaded};
use tatu_modmul::{Barrett, Fixed, Montgomery, Multiplier, Size};

use super::ModmulRow;
use crate::Work;

/// The NIST curves share a size, so that the formulas are compiled for it once.
type Nist = Fixed<9>;

const WIDTH: Width = Width::new(5).expect("a width");

/// A table of timings, in each column of which all rows give the same output.
#[derive(Debug)]
pub struct EccStudy {
    /// The name of its criterion group.
    pub name: &'static str,
    /// The columns' headings.
    pub columns: Vec<String>,
    /// The rows.
    pub rows: Vec<EccRow>,
}

/// One way to multiply.
#[derive(Clone, Copy, Debug)]
pub struct EccRow(Way);

#[derive(Clone, Copy, Debug)]
enum Way {
    // A column is a curve.
    Multiplier(ModmulRow),
    Split,
    CustomTable,
    NamedTable,
    // A column is a coordinate system.
    Method(&'static str, Method),
    Ladder,
    Joint,
    Stored,
    // A column is a coordinate system of K-233.
    Binary(&'static str, BinaryProduct),
}

type BinaryProduct = fn(
    &tatu_ecc::Point<K233>,
    &tatu_ecc::Scalar<K233>,
    binary::Coordinates,
) -> tatu_ecc::Point<K233>;

impl EccStudy {
    /// The four curves over every multiplier, from stored doublings in Jacobian coordinates.
    pub fn multipliers() -> Self {
        let mut rows = ModmulRow::all();
        // The dissertation has no such row.
        rows.retain(|row| !matches!(row, ModmulRow::Rns));
        let first_on_more = rows.iter().position(|row| row.threads() > 2).unwrap_or(rows.len());
        rows.insert(first_on_more, ModmulRow::Threaded(threaded::Method::Montgomery, 3));
        let others = [Way::Split, Way::CustomTable, Way::NamedTable];
        Self {
            name: "ecc-multipliers",
            columns: [P256::NAME, P384::NAME, P521::NAME, Ss1536::NAME].map(String::from).into(),
            rows: rows.into_iter().map(Way::Multiplier).chain(others).map(EccRow).collect(),
        }
    }

    /// Every method in every coordinate system, on P-256 over Montgomery's multiplier.
    pub fn methods() -> Self {
        let ways = [
            Way::Method("left to right", Method::LeftToRight),
            Way::Method("right to left", Method::RightToLeft),
            Way::Method("NAF", Method::Naf),
            Way::Method("wNAF, w = 5", Method::WindowNaf(WIDTH)),
            Way::Method("wMOF, w = 5", Method::WindowMof(WIDTH)),
            Way::Method("double-base chain", Method::DoubleBase),
            Way::Method("multi-base chain", Method::MultiBase),
            Way::Ladder,
            Way::Joint,
            Way::Stored,
        ];
        let columns = Coordinates::ALL.iter().map(|system| format!("{system:?}")).collect();
        Self { name: "ecc-methods", columns, rows: ways.map(EccRow).into() }
    }

    /// The same on K-233. The ladder has coordinates of its own.
    pub fn binary_methods() -> Self {
        use binary::multiply_vartime as multiply;
        let ways = [
            Way::Binary("left to right", |p, k, s| multiply(p, k, Method::LeftToRight, s)),
            Way::Binary("NAF", |p, k, s| multiply(p, k, Method::Naf, s)),
            Way::Binary("wNAF, w = 5", |p, k, s| multiply(p, k, Method::WindowNaf(WIDTH), s)),
            Way::Binary("halve-and-add", binary::halve_and_add_vartime),
            Way::Binary("τ-NAF", binary::tau_naf_vartime),
            Way::Binary("ladder on x alone", |p, k, _| binary::ladder(p, k)),
        ];
        let columns = binary::Coordinates::ALL.iter().map(|system| format!("{system:?}")).collect();
        Self { name: "ecc-binary-methods", columns, rows: ways.map(EccRow).into() }
    }
}

impl EccRow {
    /// A final `*` marks more threads than this machine has cores.
    pub fn label(self) -> String {
        match self.0 {
            Way::Multiplier(row) => return row.to_string(),
            Way::Split
                if std::thread::available_parallelism().is_ok_and(|cores| cores.get() > 1) =>
            {
                "Montgomery, additions split over 2 threads"
            }
            Way::Split => "Montgomery, additions split over 2 threads *",
            Way::CustomTable => "Montgomery, constant-time `custom::Table`",
            Way::NamedTable => "tuned field, constant-time `Table`",
            Way::Method(name, _) | Way::Binary(name, _) => name,
            Way::Ladder => "Montgomery ladder",
            Way::Joint => "JSF, two products",
            Way::Stored => "stored doublings",
        }
        .into()
    }

    /// The size of the pool that the row runs in.
    pub fn threads(self) -> usize {
        match self.0 {
            Way::Multiplier(row) => row.threads(),
            Way::Split => 2,
            _ => 1,
        }
    }

    /// Sets up a cell.
    pub fn work(self, column: usize) -> Work {
        match self.0 {
            Way::Method(..) | Way::Ladder | Way::Joint | Way::Stored => {
                sequential(montgomery::<P256, Nist>(), self.0, Coordinates::ALL[column])
            }
            Way::Binary(_, multiply) => {
                let k = tatu_ecc::Scalar::<K233>::reduce(&number("k")).to_be_bytes();
                let (base, system) =
                    (tatu_ecc::Point::generator(), binary::Coordinates::ALL[column]);
                Work::repeating(move || {
                    let k = tatu_ecc::Scalar::from_be_bytes(black_box(&k)).expect("a scalar");
                    multiply(&base, &k, system).to_uncompressed_bytes()
                })
            }
            way => [on::<P256, Nist>, on::<P384, Nist>, on::<P521, Nist>, on::<Ss1536, Fixed<24>>]
                [column](way),
        }
    }
}

fn on<C: Named, Z: Size>(way: Way) -> Work {
    let prime = || prime_of::<C, Z>().expect("the prime fits");
    match way {
        Way::NamedTable => {
            let k = tatu_ecc::Scalar::<C>::reduce(&number("k")).to_be_bytes();
            Work::repeating(move || {
                let k = tatu_ecc::Scalar::<C>::from_be_bytes(black_box(k.as_ref()));
                tatu_ecc::Point::mul_generator(&k.expect("a scalar")).to_uncompressed_bytes()
            })
        }
        Way::Multiplier(ModmulRow::Barrett) => {
            stored(leak::<C, _>(Barrett::new(prime())), Coordinates::Jacobian)
        }
        Way::Multiplier(ModmulRow::Threaded(method, threads)) => {
            let curve =
                leak::<C, _>(Threaded::new(prime(), method, threads).expect("an odd prime"));
            let doublings = Doublings::new(&curve.generator());
            passes(curve, move |k| {
                curve.field().scope(|| doublings.multiply_vartime(k, Coordinates::Jacobian))
            })
        }
        way => sequential(montgomery::<C, Z>(), way, Coordinates::Jacobian),
    }
}

fn sequential<Z: Size>(
    curve: &'static Curve<Montgomery<Z>>,
    way: Way,
    system: Coordinates,
) -> Work {
    let base = curve.generator();
    match way {
        Way::Method(_, method) => {
            passes(curve, move |k| methods::multiply_vartime(&base, k, method, system))
        }
        Way::Ladder => passes(curve, move |k| methods::ladder(&base, k, system)),
        Way::Joint => {
            // `(k - bc)·G + b·(c·G)` is the other rows' point.
            let [b, c] = ["b", "c"].map(|name| curve.reduce_scalar(&number(name)));
            let (other, excess) = (&base * &c, c * &b);
            passes(curve, move |k| {
                methods::joint_multiply_vartime([(&base, &(k - &excess)), (&other, &b)], system)
            })
        }
        Way::Split => {
            let doublings = Doublings::new(&base);
            passes(curve, move |k| doublings.multiply_parallel_vartime(k, system))
        }
        Way::CustomTable => {
            let table = Table::new(&base);
            passes(curve, move |k| table.mul(k))
        }
        _ => stored(curve, system),
    }
}

fn stored<M: Multiplier + Sync>(curve: &'static Curve<M>, system: Coordinates) -> Work {
    let doublings = Doublings::new(&curve.generator());
    passes(curve, move |k| doublings.multiply_vartime(k, system))
}

fn passes<M: Multiplier + Sync>(
    curve: &'static Curve<M>,
    multiply: impl Fn(&Scalar<'static, M>) -> Point<'static, M> + Send + 'static,
) -> Work {
    let k = curve.reduce_scalar(&number("k")).to_be_bytes();
    Work::repeating(move || {
        multiply(&curve.scalar(black_box(&k)).expect("a scalar")).to_uncompressed_bytes()
    })
}

fn montgomery<C: Named, Z: Size>() -> &'static Curve<'static, Montgomery<Z>> {
    leak::<C, _>(
        Montgomery::new(prime_of::<C, Z>().expect("the prime fits")).expect("an odd prime"),
    )
}

/// A [`Work`] can borrow nothing, and a cell is set up once.
fn leak<C: Named, M: Multiplier>(field: M) -> &'static Curve<'static, M> {
    Box::leak(Box::new(Curve::named::<C>(Box::leak(Box::new(field))).expect("its own prime")))
}

/// Pseudo-random, and longer than every order.
fn number(name: &str) -> Vec<u8> {
    [0, 1].map(|half| Sha512::new().chain_update(name).chain_update([half]).finalize()).concat()
}
