//! Rounds that are independent, feeding hashes that must see them in order.

use alloc::vec::Vec;

use super::Options;

/// Takes each result in turn.
pub(super) type Consumer<'a, T> = &'a mut (dyn FnMut(&T) + Send);

/// What happens to a result that every consumer has seen.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Afterwards {
    Keep,
    Drop,
}

/// Maps `inputs` through `produce`, shows the results to each consumer in order, and returns those
/// that are kept. Put the slowest consumer first.
pub(super) fn run<I, T: Send + Sync>(
    #[cfg_attr(not(feature = "rayon"), expect(unused_variables))] options: Options,
    inputs: impl ExactSizeIterator<Item = I> + Send,
    produce: impl Fn(I) -> T + Sync,
    mut consumers: Vec<Consumer<'_, T>>,
    afterwards: Afterwards,
) -> Vec<T> {
    #[cfg(feature = "rayon")]
    if options.is_parallel && rayon::current_num_threads() > 1 {
        return threaded::run(inputs, produce, consumers, afterwards);
    }
    let results = inputs
        .map(produce)
        .inspect(|result| consumers.iter_mut().for_each(|consume| consume(result)));
    results.filter(|_| afterwards == Afterwards::Keep).collect()
}

/// Workers take whichever job is ready, consumers first, since those are the critical path. None
/// ever waits: a worker that finds nothing leaves, and the one that finishes a result looks again.
#[cfg(feature = "rayon")]
mod threaded {
    use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

    use super::{Afterwards, Consumer};

    struct Board<'a, Inputs, T> {
        inputs: std::iter::Enumerate<Inputs>,
        results: Vec<Option<Arc<T>>>,
        /// Each consumer, unless a worker has it, and how many results it has been given.
        consumers: Vec<(Option<Consumer<'a, T>>, usize)>,
    }

    pub(super) fn run<I, T: Send + Sync>(
        inputs: impl ExactSizeIterator<Item = I> + Send,
        produce: impl Fn(I) -> T + Sync,
        consumers: Vec<Consumer<'_, T>>,
        afterwards: Afterwards,
    ) -> Vec<T> {
        let count = inputs.len();
        let consumers = consumers.into_iter().map(|consumer| (Some(consumer), 0)).collect();
        let board =
            Mutex::new(Board { inputs: inputs.enumerate(), results: vec![None; count], consumers });
        rayon::scope(|scope| {
            for _ in 1..rayon::current_num_threads().min(count) {
                scope.spawn(|_| work(&board, &produce, afterwards));
            }
            work(&board, &produce, afterwards);
        });
        let results = std::mem::take(&mut lock(&board).results);
        results.into_iter().flatten().filter_map(Arc::into_inner).collect()
    }

    fn work<I, T>(
        shared: &Mutex<Board<'_, impl Iterator<Item = I>, T>>,
        produce: &impl Fn(I) -> T,
        afterwards: Afterwards,
    ) {
        let mut board = lock(shared);
        loop {
            let Board { results, consumers, .. } = &mut *board;
            let ready = consumers.iter_mut().enumerate().find_map(|(which, (consumer, next))| {
                let result = results.get(*next)?.clone()?;
                let job = (which, consumer.take()?, result, *next);
                *next += 1;
                Some(job)
            });
            if let Some((which, consume, result, position)) = ready {
                if afterwards == Afterwards::Drop
                    && consumers.iter().all(|consumer| consumer.1 > position)
                {
                    results[position] = None;
                }
                drop(board);
                consume(&result);
                drop(result);
                board = lock(shared);
                board.consumers[which].0 = Some(consume);
            } else if let Some((position, input)) = board.inputs.next() {
                drop(board);
                let result = Arc::new(produce(input));
                board = lock(shared);
                board.results[position] = Some(result);
            } else {
                return;
            }
        }
    }

    fn lock<B>(board: &Mutex<B>) -> MutexGuard<'_, B> {
        board.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
