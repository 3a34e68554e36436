use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use queens_board::testing::seeded;

use super::header::Header;
use super::{Audit, Merge, Pool, PoolWorker, Sample, Shard, Share, UnitRange};
use crate::run::unit_values;
use crate::{Cancel, Counter, Device, Engine, Error, Kernel};

/// The header and the records of a whole count of the 8 × 8 board, which has 92 solutions.
fn whole(engine: Engine) -> (Header, Vec<String>) {
    let counter = Counter::new(8).engine(engine);
    let job = counter.job().unwrap();
    let header = Header::new(&counter.problem.clone(), &job, Share::Whole);
    let values = (0..).zip(unit_values(job.plan.as_ref(), 1));
    let records = values.map(|(unit, value)| header.seal().record(unit, value)).collect();
    (header, records)
}

fn read(bytes: impl AsRef<[u8]>) -> Result<Merge, Error> {
    Merge::from_sources([Ok((Path::new("file"), bytes.as_ref()))])
}

fn total(bytes: impl AsRef<[u8]>) -> Option<u128> {
    Some(read(bytes).ok()?.count().unwrap()?.solutions)
}

#[test]
fn a_file_cut_at_any_byte_keeps_its_whole_records_and_no_more() {
    for &engine in Engine::ALL {
        let (header, records) = whole(engine);
        let text = header.text() + &records.concat();
        for cut in 0..=text.len() {
            // A line that lacks only its end is whole.
            let lines = text[..text.len().min(cut + 1)].matches('\n').count();
            let expected = lines.checked_sub(header.text().lines().count());
            let merge = read(&text[..cut]).ok();
            assert_eq!(merge.as_ref().map(Merge::units_done), expected, "{engine} {cut}");
            assert!(merge.is_none_or(|merge| merge.damage().count() == 0));
            assert_eq!(total(&text[..cut]), (cut + 1 >= text.len()).then_some(92));
        }
    }
}

#[test]
fn a_record_is_good_only_under_its_own_header_and_within_its_plan() {
    let (header, records) = whole(Engine::Dfs);
    let other = Header { share: Shard::new(1, 2).unwrap().into(), ..header.clone() };
    assert_eq!(read(other.text() + &records.concat()).unwrap().units_done(), 0);
    let merge = read(header.text() + &header.seal().record(header.units, 1)).unwrap();
    assert_eq!(merge.damage().next().unwrap().to_string(), "file is damaged at line 7");
}

#[test]
fn a_header_of_another_plan_is_refused() {
    let (header, _) = whole(Engine::Dfs);
    let more_units = Header { units: u32::MAX, ..header.clone() };
    for header in [more_units, Header { divisor: 0, ..header }] {
        let error = read(header.text()).err().unwrap().to_string();
        assert!(error.contains("but this count has"), "{error}");
    }
}

#[test]
fn much_damage_is_named_in_bounded_space() {
    let (header, records) = whole(Engine::Dfs);
    let merge = read(header.text() + &format!("?\n?\n{}", records[0]).repeat(150)).unwrap();
    let damage = merge.damage().next().unwrap().to_string();
    assert!(
        damage.contains("at lines 7 to 8, lines 10 to 11,") && damage.ends_with("and 100 more")
    );
}

#[test]
fn totals_past_64_bits_are_kept() {
    let (header, _) = whole(Engine::Dfs);
    let records = (0..header.units).map(|unit| header.seal().record(unit, 1 << 100));
    let text = header.text() + &records.collect::<String>();
    assert_eq!(total(text), Some(u128::from(header.units) << 100));
}

#[test]
fn a_sample_finds_a_wrong_unit_about_as_often_as_it_should() {
    let (header, mut records) = whole(Engine::Dfs);
    records[3] = header.seal().record(3, 1000);
    let merge = read(header.text() + &records.concat()).unwrap();
    let finds = |&seed: &u64| {
        let sample = Sample::Random { size: records.len() / 2, seed };
        !merge.audit(Counter::new(8).threads(1), sample, |_| {}).unwrap().wrong.is_empty()
    };
    assert!((10..30).contains(&(0..40).filter(finds).count()));
}

#[test]
fn the_detectable_number_follows_the_hypergeometric_law() {
    let detectable = |recorded, recounted| {
        let (wrong, elapsed, kernel) = (Vec::new(), Duration::ZERO, Kernel::Portable);
        Audit {
            recorded,
            recounted,
            units: Vec::new(),
            wrong,
            started: UNIX_EPOCH,
            hardware: String::new(),
            is_finished: true,
            elapsed,
            device: Device::Cpu,
            kernel,
            threads: 1,
            repeats_kernel: None,
        }
        .detectable()
    };
    assert_eq!(detectable(10, 10), Some(1));
    // Half of ten miss three with a probability of 1/12, and four with 1/42.
    assert_eq!(detectable(10, 5), Some(4));
    assert_eq!(detectable(30, 1), Some(29));
    assert_eq!(detectable(0, 0), None);
}

#[test]
fn ranges_cover_the_units_once_and_have_equal_costs() {
    for &engine in Engine::ALL {
        let counter = Counter::new(20).engine(engine);
        let plan = counter.job().unwrap().plan;
        let cost = |range: &UnitRange| range.units().map(|unit| plan.cost(unit)).sum::<f64>();
        let costs = || (0..plan.units()).map(|unit| plan.cost(unit));
        let (whole, longest) = (costs().sum::<f64>(), costs().fold(0.0, f64::max));
        for parts in [1, 7, 64, plan.units() - 1, u32::MAX] {
            let ranges = counter.ranges(parts).unwrap();
            assert_eq!(ranges.len() as u32, parts.min(plan.units()));
            assert!(ranges.iter().flat_map(|range| range.units()).eq(0..plan.units()));
            let fair = whole / ranges.len() as f64;
            assert!(ranges.iter().all(|range| cost(range) <= fair + longest), "{engine} {parts}");
        }
    }
    assert!(Counter::new(8).ranges(0).is_err());
}

const LONG: Duration = Duration::from_secs(600);

/// A pool for Q(12) = 14,200, its file, and a worker.
fn pool(engine: Engine) -> (Pool, tempfile::NamedTempFile, PoolWorker) {
    let file = tempfile::NamedTempFile::new().unwrap();
    let pool = Pool::open(&file, Counter::new(12).engine(engine), None).unwrap();
    let worker = PoolWorker::new(&pool.header(), Counter::new(0).threads(1)).unwrap();
    (pool, file, worker)
}

#[test]
fn a_pool_gets_the_count_through_lost_partial_and_repeated_answers() {
    for &engine in Engine::ALL {
        let (mut pool, file, mut worker) = pool(engine);
        let late = pool.take(5, Duration::ZERO);
        for round in 0.. {
            let ranges = pool.take(3, Duration::ZERO);
            if round == 3 {
                pool.put_back(&late);
            }
            if round % 3 > 0 && !ranges.is_empty() {
                let time = if round % 3 == 1 { Duration::ZERO } else { LONG };
                let answer = worker.count(&ranges, time, &Cancel::new()).unwrap();
                pool.accept(["a", "b"][round % 2], &ranges, &answer).unwrap();
            }
            pool.put_back(&ranges);
            if pool.is_done() {
                break;
            }
        }
        pool.accept("a", &late, &worker.count(&late, LONG, &Cancel::new()).unwrap()).unwrap();
        assert!(pool.take(1, LONG).is_empty() && (pool.progress().fraction - 1.0).abs() < 1e-9);
        pool.close().unwrap();
        let merge = Merge::read(&[&file]).unwrap();
        assert_eq!(merge.count().unwrap().unwrap().solutions, 14_200);
        assert_eq!(Vec::from_iter(merge.runs().map(|run| run.has_ended)), [true, true]);
        assert_eq!(merge.units_without_provenance(), 0);
    }
}

#[test]
fn a_worker_with_no_time_counts_just_enough_to_get_on() {
    let (mut pool, _file, mut worker) = pool(Engine::Dfs);
    let answer = worker.count(&pool.take(1, LONG), Duration::ZERO, &Cancel::new()).unwrap();
    assert_eq!(read(answer).unwrap().units_done(), 1);
}

#[test]
fn a_pool_takes_nothing_from_an_answer_that_is_changed_cut_or_for_other_units() {
    let (mut pool, file, mut worker) = pool(Engine::Dfs);
    let [ranges, others] = [(); 2].map(|()| pool.take(20, Duration::ZERO));
    let answer = worker.count(&ranges, LONG, &Cancel::new()).unwrap();
    let mut is_refused =
        |ranges, text: &str| matches!(pool.accept("a", ranges, text), Err(Error::WorkerRefused(_)));
    assert!(is_refused(&others, &answer));
    for at in 0..answer.len() - 1 {
        let changed = format!("{}~{}", &answer[..at], &answer[at + 1..]);
        assert!(is_refused(&ranges, &changed) && is_refused(&ranges, &answer[..at]), "{at}");
    }
    pool.close().unwrap();
    assert_eq!(std::fs::read_to_string(file).unwrap(), pool.header());
}

#[test]
fn a_worker_refuses_units_that_its_release_does_not_have() {
    let (header, _) = whole(Engine::Dfs);
    let unknown_engine = header.text().replace("dfs", "abacus");
    for text in [Header { units: header.units + 1, ..header }.text(), unknown_engine] {
        let refusal = PoolWorker::new(&text, Counter::new(0)).err().unwrap().to_string();
        assert!(refusal.contains(env!("CARGO_PKG_VERSION")) && refusal.contains("other units"));
    }
}

#[derive(Clone, Debug)]
enum Edit {
    Set(u8),
    Insert(Vec<u8>),
    Delete(usize),
    Copy(Index, usize),
}

fn edit() -> impl Strategy<Value = (Index, Edit)> {
    let byte = || prop_oneof![any::<u8>(), prop::sample::select(b"0123456789abcdef \r\n".to_vec())];
    let edit = prop_oneof![
        byte().prop_map(Edit::Set),
        vec(byte(), 1..20).prop_map(Edit::Insert),
        (1..40usize).prop_map(Edit::Delete),
        (any::<Index>(), 1..200usize).prop_map(|(from, length)| Edit::Copy(from, length)),
    ];
    (any::<Index>(), edit)
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn no_edit_gives_a_wrong_value_or_total(engine in any::<Index>(), edits in vec(edit(), 1..4)) {
        let (header, records) = whole(*engine.get(Engine::ALL));
        // With each record twice, most edits leave a total to be wrong about.
        let mut bytes = (header.text() + &records.concat().repeat(2)).into_bytes();
        for (at, edit) in edits {
            let at = at.index(bytes.len());
            let span = |from: usize, length: usize| from..bytes.len().min(from + length);
            let (replaced, new) = match edit {
                Edit::Set(byte) => (span(at, 1), vec![byte]),
                Edit::Insert(new) => (at..at, new),
                Edit::Delete(length) => (span(at, length), Vec::new()),
                Edit::Copy(from, length) => (at..at, bytes[span(from.index(bytes.len()), length)].to_vec()),
            };
            bytes.splice(replaced, new);
        }
        for (unit, value) in read(&bytes).iter().flat_map(|merge| merge.ledger.recorded()) {
            prop_assert_eq!(&header.seal().record(unit, value), &records[unit as usize]);
        }
        prop_assert!(matches!(total(&bytes), None | Some(92)));
    }

    #[test]
    fn noise_is_never_a_count(signed in any::<bool>(), noise in vec(any::<u8>(), 0..200)) {
        let start = if signed { "queens checkpoint 1\nn " } else { "" };
        prop_assert!(read([start.as_bytes(), &noise].concat()).is_err());
    }
}
