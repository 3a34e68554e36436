use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::time::{Duration, Instant};

use queens_count::{Cancel, Error};

use super::load::{CountFn, Laps, Load, Throughput};
use super::work::{Counted, NODES};
use super::{Bench, Turn, Work, Workload, thread_counts};

const RIGHT: Counted = Counted { value: 92, nodes: None, setup: Duration::ZERO };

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

/// A count that goes on until it is stopped.
fn endless(over: &Cancel) -> Result<Counted, Error> {
    while !over.is_cancelled() {
        std::thread::sleep(Duration::from_millis(1));
    }
    Err(Error::Cancelled)
}

fn run(
    work: &Work,
    length: Duration,
    count: CountFn,
    cancel: &Cancel,
) -> Result<Throughput, Error> {
    Load { work, length, limit: Duration::MAX, count }.run(cancel, &mut || {}).map(Option::unwrap)
}

/// The turns of a stress test, or the text of its error.
fn stress(bench: &Bench, count: CountFn, duration: Duration) -> Result<Vec<Turn>, String> {
    let mut turns = Vec::new();
    let on_turn = |turn| {
        turns.push(turn);
        Ok(())
    };
    bench
        .stress_with(count, duration, on_turn, |_| {})
        .map_err(|error: Error| error.to_string())?;
    Ok(turns)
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
    assert_eq!(laps(0, &[]), (0, None));
    assert_eq!(laps(0, &[2]), (1, Some(1.0 / 2.0)));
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
    let rate = run(work, Duration::ZERO, count, &Cancel::new()).unwrap().rate;
    let least = 3.0 * 92.0 / start.elapsed().as_secs_f64();
    assert!((least..=3.0 * 92.0 / 0.02).contains(&rate), "{rate}");
}

#[test]
fn a_copy_whose_time_is_up_goes_on_and_is_still_checked() {
    let (work, calls) = (&small(2).works().unwrap()[0], AtomicU32::new(0));
    // The first count never ends, so all the others are one copy's.
    let count = &|_: &Work, over: &Cancel| match calls.fetch_add(1, SeqCst) {
        0 => endless(over),
        5 => Ok(Counted { value: 91, ..RIGHT }),
        _ => Ok(RIGHT),
    };
    let outcome = run(work, Duration::ZERO, count, &Cancel::new());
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
        let error = run(work, Duration::MAX, count, &cancel).unwrap_err();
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
    let _ = run(work, Duration::MAX, count, &Cancel::new());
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
    let error = stress(&small(3), &faulty_at(40), Duration::MAX).unwrap_err();
    assert!(error.contains("counted 93, but Q(8) is 92"), "{error}");
}

#[test]
fn a_wrong_number_of_nodes_is_a_fault_even_with_the_right_solutions() {
    let bench = Bench { size: Some(14), ..small(1) };
    let count = &|_: &Work, _: &Cancel| Ok(Counted { value: 365_596, nodes: Some(7), ..RIGHT });
    let error = stress(&bench, count, Duration::MAX).unwrap_err();
    assert!(error.contains("visited 7 nodes, but the search has 13679269"), "{error}");
}

#[test]
fn a_stress_test_gives_up_the_counts_in_hand_and_passes_only_on_finished_ones() {
    let duration = Duration::from_millis(100);
    let error = stress(&small(2), &|_, over| endless(over), duration).unwrap_err();
    assert!(error.contains("before every thread had finished a count of the vector-n8"), "{error}");

    let late = &|_: &Work, _: &Cancel| {
        std::thread::sleep(duration);
        Ok(RIGHT)
    };
    assert!(stress(&small(1), late, duration).unwrap_err().contains("has not passed"));

    let calls = AtomicU32::new(0);
    let two = &|_: &Work, over: &Cancel| match calls.fetch_add(1, SeqCst) {
        ..2 => Ok(RIGHT),
        _ => endless(over),
    };
    assert_eq!(stress(&small(1), two, 5 * duration).unwrap()[0].counts_checked, 2);
}

#[test]
fn a_workload_that_was_named_must_finish_a_count() {
    let count = &|work: &Work, over: &Cancel| match &*work.name {
        "split-n8" => endless(over),
        _ => Ok(RIGHT),
    };
    let test = |workloads| stress(&Bench { workloads, ..small(1) }, count, Duration::from_secs(1));
    assert_eq!(test(Vec::new()).unwrap().len(), 2);
    assert!(test(Workload::ALL.to_vec()).unwrap_err().contains("the split-n8 workload"));
}

#[cfg(target_os = "linux")]
mod pinned {
    use super::*;
    use crate::bench::load::affinity;

    /// The core of a thread that the caller starts, as a count does.
    fn core_of_a_count() -> usize {
        std::thread::spawn(rustix::thread::sched_getcpu).join().unwrap()
    }

    #[test]
    fn a_fault_names_the_core_that_has_it_and_the_thread() {
        let cores = affinity::allowed().unwrap();
        let (threads, bad) = (cores.len(), cores[cores.len() - 1]);
        let wrong_value = &|_: &Work, _: &Cancel| {
            Ok(Counted { value: 92 ^ u128::from(core_of_a_count() == bad), ..RIGHT })
        };
        let failed_self_check = &|_: &Work, _: &Cancel| match core_of_a_count() == bad {
            true => Err(Error::Inconsistent("a unit was counted twice".into())),
            false => Ok(RIGHT),
        };
        for count in [wrong_value as CountFn, failed_self_check] {
            let error = stress(&small(threads), count, Duration::MAX).unwrap_err();
            assert!(
                error.contains(&format!("(core {bad}, thread {threads} of {threads},")),
                "{error}"
            );
        }
        let first_and_last = Bench { cores: [cores[0], bad].into(), each_core: true, ..small(1) };
        let error = stress(&first_and_last, wrong_value, Duration::from_secs(1)).unwrap_err();
        assert!(error.contains(&format!("(core {bad}, thread 1 of 1,")), "{error}");
        assert_eq!(affinity::allowed().unwrap(), cores, "the caller is left as it was");
    }

    #[test]
    fn a_benchmark_runs_on_the_cores_that_its_results_name() {
        let count = &|work: &Work, _: &Cancel| {
            assert_eq!(work.cores, [core_of_a_count()]);
            Ok(RIGHT)
        };
        let cores_of = |bench: Bench| {
            let timings = bench.measure_with(count, 1, Duration::ZERO, false, &mut |_| {}).unwrap();
            Vec::from_iter(timings.results.into_iter().flat_map(|timing| timing.work.cores))
        };
        let all = affinity::allowed().unwrap();
        let last = all[all.len() - 1];
        assert_eq!(cores_of(Bench { each_core: true, ..small(1) }), all);
        assert_eq!(cores_of(Bench { cores: [last].into(), ..small(3) }), [last, last]);
        assert_eq!(cores_of(Bench { cores: [last].into(), is_shared: true, ..small(3) }), [last]);
    }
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
fn the_row_by_row_workloads_visit_the_nodes_of_their_version() {
    // The whole tree is in OEIS A319283. A workload searches half of it, below the first rows.
    let half =
        |whole_tree: u128, first_rows: &[u128]| (whole_tree - first_rows.iter().sum::<u128>()) / 2;
    let mut found = Vec::new();
    for is_shared in [false, true] {
        let workloads = vec![Workload::Vector, Workload::Scalar];
        for work in (Bench { workloads, is_shared, ..Bench::default() }).works().unwrap() {
            let nodes = NODES.iter().find(|(n, _)| *n == work.n).unwrap().1;
            // The shared boards are too long for a test, but every benchmark checks their nodes.
            if !is_shared {
                assert_eq!(work.count(&Cancel::new()).unwrap().nodes, Some(nodes));
            }
            found.push((work.name, work.version, work.n, nodes));
        }
    }
    let expected = [
        ("scalar".into(), 1, 14, half(27_358_553, &[1, 14])),
        ("vector".into(), 1, 15, half(171_129_072, &[1, 15, 182])),
        ("scalar-shared".into(), 1, 16, half(1_141_190_303, &[1, 16, 210])),
        ("vector-shared".into(), 1, 17, half(8_017_021_932, &[1, 17, 240])),
    ];
    assert_eq!(found, expected);
}

#[test]
fn the_shared_colour_split_keeps_its_board() {
    let bench = Bench { workloads: vec![Workload::Split], is_shared: true, ..Bench::default() };
    let [work] = &bench.works().unwrap()[..] else { panic!("one workload was named") };
    assert_eq!((&*work.name, work.n), ("split-shared", 20));
}
