//! Running independent rounds, and feeding their results to hashes that must receive them in order.

use alloc::vec::Vec;

use tatu_common::Executor;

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
    #[cfg_attr(not(feature = "rayon"), expect(unused_variables))] executor: Executor,
    inputs: impl ExactSizeIterator<Item = I> + Send,
    produce: impl Fn(I) -> T + Sync,
    mut consumers: Vec<Consumer<'_, T>>,
    afterwards: Afterwards,
) -> Vec<T> {
    #[cfg(feature = "rayon")]
    if executor.threads() > 1 {
        return threaded::run(executor, inputs, produce, consumers, afterwards);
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

    use tatu_common::{Executor, guard};

    use super::{Afterwards, Consumer};

    struct Queue<'a, Inputs, T> {
        inputs: std::iter::Enumerate<Inputs>,
        results: Vec<Option<Arc<T>>>,
        /// Each consumer, unless a worker has it, and how many results it has been given.
        consumers: Vec<(Option<Consumer<'a, T>>, usize)>,
    }

    pub(super) fn run<I, T: Send + Sync>(
        executor: Executor,
        inputs: impl ExactSizeIterator<Item = I> + Send,
        produce: impl Fn(I) -> T + Sync,
        consumers: Vec<Consumer<'_, T>>,
        afterwards: Afterwards,
    ) -> Vec<T> {
        let count = inputs.len();
        let consumers = consumers.into_iter().map(|consumer| (Some(consumer), 0)).collect();
        let queue =
            Mutex::new(Queue { inputs: inputs.enumerate(), results: vec![None; count], consumers });
        executor.run_workers(guard::PROOF, count, &|| work(&queue, &produce, afterwards));
        let results = std::mem::take(&mut lock(&queue).results);
        results.into_iter().flatten().filter_map(Arc::into_inner).collect()
    }

    fn work<I, T>(
        shared: &Mutex<Queue<'_, impl Iterator<Item = I>, T>>,
        produce: &impl Fn(I) -> T,
        afterwards: Afterwards,
    ) {
        let mut queue = lock(shared);
        loop {
            let Queue { results, consumers, .. } = &mut *queue;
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
                drop(queue);
                consume(&result);
                drop(result);
                queue = lock(shared);
                queue.consumers[which].0 = Some(consume);
            } else if let Some((position, input)) = queue.inputs.next() {
                drop(queue);
                let result = Arc::new(produce(input));
                queue = lock(shared);
                queue.results[position] = Some(result);
            } else {
                return;
            }
        }
    }

    fn lock<B>(queue: &Mutex<B>) -> MutexGuard<'_, B> {
        queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
