//! Work done ahead on several threads and handed over in order.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Sender, channel};
use std::{iter, thread};

/// How far work may run ahead, which also bounds what a paid service is asked for in vain.
const WINDOW: usize = 24;

/// Gives `consume` the result of `work` for each job. Jobs not yet begun when it returns are dropped.
pub fn map<J: Sync, T: Send, R>(
    jobs: &[J],
    workers: usize,
    work: impl Fn(&J) -> T + Sync,
    consume: impl FnOnce(&mut dyn Iterator<Item = T>) -> R,
) -> R {
    let (offer, queue) = channel::<(&J, Sender<T>)>();
    let (queue, stopped) = (Mutex::new(queue), AtomicBool::new(false));
    let next = || queue.lock().ok()?.recv().ok().filter(|_| !stopped.load(Ordering::Relaxed));
    thread::scope(|scope| {
        for _ in 0..workers.min(jobs.len()) {
            scope.spawn(|| {
                while let Some((job, result)) = next() {
                    // Nobody is listening once `consume` has returned.
                    let _ = result.send(work(job));
                }
            });
        }
        let mut offers = jobs.iter().map(move |job| {
            let (sender, receiver) = channel();
            offer.send((job, sender)).expect("the queue outlives the scope");
            receiver
        });
        let mut waiting: VecDeque<_> = offers.by_ref().take(WINDOW - 1).collect();
        let mut results = iter::from_fn(move || {
            waiting.extend(offers.next());
            Some(waiting.pop_front()?.recv().expect("a worker has panicked"))
        });
        let outcome = consume(&mut results);
        stopped.store(true, Ordering::Relaxed);
        outcome
    })
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicUsize;

    use super::*;

    #[test]
    fn results_come_in_order_and_work_stays_within_the_window() {
        let (jobs, begun): (Vec<usize>, _) = ((0..1000).collect(), AtomicUsize::new(0));
        let work = |job: &usize| {
            begun.fetch_add(1, Ordering::Relaxed);
            job * 2
        };
        let first: Vec<_> = map(&jobs, 4, work, |results| results.take(50).collect());
        assert_eq!(first, (0..50).map(|job| job * 2).collect::<Vec<_>>());
        assert!(begun.into_inner() < 50 + WINDOW);
    }
}
