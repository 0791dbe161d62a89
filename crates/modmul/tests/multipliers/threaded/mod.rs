//! The threaded multipliers, against `num-bigint` and in awkward pools.

mod arithmetic;
mod choices;
mod pools;

use rayon::{ThreadPool, ThreadPoolBuilder};
use tatu_modmul::threaded::Method;

fn methods() -> Vec<Method> {
    let multipartite = (2..=8)
        .flat_map(|parts| [Method::MultipartiteV1 { parts }, Method::MultipartiteV2 { parts }]);
    let others = [Method::Montgomery, Method::Barrett, Method::Bipartite, Method::Tripartite];
    others.into_iter().chain(multipartite).collect()
}

fn pool(threads: usize) -> ThreadPool {
    ThreadPoolBuilder::new().num_threads(threads).build().unwrap()
}
