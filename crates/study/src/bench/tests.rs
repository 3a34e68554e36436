use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::time::{Duration, Instant};

use queens_count::{Cancel, Error};

use super::load::{Laps, Load};
use super::measure::thread_counts;
use super::work::Counted;
use super::{Bench, Work, Workload};

const RIGHT: Counted = Counted { value: 92, setup: Duration::ZERO };

/// The vector workload, on a board that takes no time.
fn small(threads: usize) -> Bench {
    let workloads = vec![Workload::Vector];
    Bench { workloads, size: Some(8), threads: Some(threads), ..Bench::default() }
}

/// A machine that counts for real, and flips one bit in one of its results.
fn faulty_at(faulty_count: u32) -> impl Fn(&Work, &Cancel) -> Result<Counted, Error> + Sync {
    let counts = AtomicU32::new(0);
    move |work, cancel| {
        let mut counted = work.count(cancel)?;
        counted.value ^= u128::from(counts.fetch_add(1, SeqCst) == faulty_count);
        Ok(counted)
    }
}

/// The counts, and the rate of those that were timed in a run of three seconds.
fn laps(setup: u64, ends: &[u64]) -> (u64, Option<f64>) {
    let mut laps = Laps::default();
    for &at in ends {
        let [at, setup, length] = [at, setup, 3].map(Duration::from_secs);
        laps.add(at, setup, length);
    }
    (laps.counts, laps.per_second)
}

#[test]
fn a_copys_rate_is_its_whole_counts_over_its_own_time() {
    assert_eq!(laps(0, &[2, 4, 5]), (3, Some(2.0 / 4.0)));
    assert_eq!(laps(0, &[2]), (1, None));
    // Setting up uses a run's time, but does not lower its rate.
    assert_eq!(laps(1, &[2, 4]), (2, Some(2.0 / 2.0)));
}

#[test]
fn the_rate_is_the_sum_over_the_copies() {
    let work = &small(3).works().unwrap()[0];
    let count = &|_: &Work, _: &Cancel| {
        std::thread::sleep(Duration::from_millis(20));
        Ok(RIGHT)
    };
    let start = Instant::now();
    let rate = Load { work, length: Duration::ZERO, count }.run(&Cancel::new()).unwrap().rate;
    let least = 3.0 * 92.0 / start.elapsed().as_secs_f64();
    assert!((least..=3.0 * 92.0 / 0.02).contains(&rate), "{rate}");
}

#[test]
fn a_copy_whose_time_is_up_goes_on_and_is_still_checked() {
    let (work, calls) = (&small(2).works().unwrap()[0], AtomicU32::new(0));
    // The first count never ends, so all the others are one copy's.
    let count = &|_: &Work, over: &Cancel| match calls.fetch_add(1, SeqCst) {
        0 => {
            while !over.is_cancelled() {
                std::thread::yield_now();
            }
            Err(Error::Cancelled)
        }
        5 => Ok(Counted { value: 91, ..RIGHT }),
        _ => Ok(RIGHT),
    };
    let outcome = Load { work, length: Duration::ZERO, count }.run(&Cancel::new());
    assert!(matches!(outcome, Err(Error::WrongCount(_))), "{outcome:?}");
}

#[test]
fn a_run_that_is_cut_short_has_no_rate_but_still_reports_a_wrong_count() {
    for value in [92, 93] {
        let (work, cancel) = (&small(3).works().unwrap()[0], Cancel::new());
        let count = &|_: &Work, _: &Cancel| {
            cancel.cancel();
            Ok(Counted { value, ..RIGHT })
        };
        let error = Load { work, length: Duration::MAX, count }.run(&cancel).unwrap_err();
        assert_eq!(matches!(error, Error::Cancelled), value == 92, "{error}");
    }
}

#[test]
#[should_panic = "the sixth count"]
fn a_crash_on_one_thread_ends_the_others() {
    let (work, calls) = (&small(3).works().unwrap()[0], AtomicU32::new(0));
    let count = &|_: &Work, _: &Cancel| {
        assert_ne!(calls.fetch_add(1, SeqCst), 5, "the sixth count");
        Ok(RIGHT)
    };
    let _ = Load { work, length: Duration::MAX, count }.run(&Cancel::new());
}

#[test]
fn a_wrong_count_leaves_no_score_even_in_the_warm_up() {
    for is_shared in [false, true] {
        let bench = Bench { is_shared, ..small(2) };
        let outcome = bench.measure_with(&faulty_at(0), 2, Duration::ZERO, false, &mut |_| {});
        assert!(matches!(outcome, Err(Error::WrongCount(_))), "{outcome:?}");
    }
}

#[test]
fn one_wrong_bit_ends_an_endless_stress_test() {
    let outcome = small(3).stress_with(&faulty_at(40), Duration::MAX, |_| Ok::<_, Error>(()));
    assert!(outcome.unwrap_err().to_string().contains("counted 93, but Q(8) is 92"));
}

#[test]
fn scaling_takes_powers_of_two_the_physical_cores_and_all() {
    let counts = |most, scaling, cores| Vec::from_iter(thread_counts(most, scaling, cores));
    assert_eq!(counts(1, true, 4), [1]);
    assert_eq!(counts(24, false, 12), [24]);
    assert_eq!(counts(24, true, 12), [2, 4, 8, 12, 16, 24]);
    assert_eq!(counts(3, true, 64), [2, 3]);
}

/// A change here needs a new version of the workload, or old scores would seem comparable.
#[test]
fn shared_workloads_keep_their_boards() {
    let workloads = vec![Workload::Split, Workload::Scalar, Workload::Vector];
    let works = Bench { workloads, is_shared: true, ..Bench::default() }.works().unwrap();
    let boards: Vec<_> = works.iter().map(|work| (&*work.name, work.version, work.n)).collect();
    assert_eq!(
        boards,
        [("scalar-shared", 1, 16), ("vector-shared", 1, 17), ("split-shared", 1, 20)]
    );
}
