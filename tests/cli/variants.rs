//! The variants, through every command that takes them.

use std::fs;

use crate::common::{Ran, finish, queens, run};

/// `check` with these options, on this text.
fn check(text: &str, options: &str) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("boards"), text).unwrap();
    finish(queens(&format!("check {options} boards")).current_dir(&folder))
}

#[test]
fn counts_have_their_verdicts() {
    for (problem, count, published, queens) in [
        ("13 --toroidal", "4524", "match", 13),
        ("19 --toroidal", "820496", "match", 19),
        ("10 --piece SuperQueen", "4", "match", 10),
        ("8 --queens 5", "46736", "unknown", 5),
        ("8x10", "7828", "unknown", 8),
        ("10×8", "7828", "unknown", 8),
        ("20 --symmetry half-turn", "144620", "match", 20),
        ("24 --symmetry quarter-turn", "3328", "match", 24),
        ("4 --cube", "1344", "queens-match", 7),
        ("4 --cube --queens 8", "0", "unknown", 8),
        ("8 --queens 0", "1", "unknown", 0),
        ("8 --queens 4000000000", "0", "unknown", 4_000_000_000u32),
    ] {
        let fields = &run(&format!("count {problem} --format json")).json()[0];
        assert!(fields["count"] == count && fields["published"] == published, "{fields}");
        assert_eq!(fields["queens"], queens, "{problem}");
    }
    let plain = &run("count 8x8 --queens 8 --piece queen --format json").json()[0];
    assert!(plain["published"] == "match" && plain.get("shape").is_none());
}

#[test]
fn a_verdict_speaks_only_of_what_was_compared() {
    let cubes = run("count 3..4 --cube").success();
    assert!(cubes.contains("the number of queens matches OEIS A068940; the ways are not compared"));
    assert!(cubes.contains("2 of 2 cubes had the published number of queens"), "{cubes}");
    // These are published, as A061994.
    let four = run("count 5..6 --queens 4").success();
    assert!(four.contains("This program has no published figure for n = 5, 6."), "{four}");
    let derived = run("known 27..30 --fundamental --format csv").success();
    assert!(
        derived.contains("\n28,320533644219711383,") && derived.matches(",derived\n").count() == 2
    );
}

#[test]
fn an_a_number_names_its_problem_for_every_command() {
    let sequences = run("known --format json").json();
    assert_eq!(sequences.as_array().unwrap().len(), 8);
    for sequence in sequences.as_array().unwrap() {
        let number = sequence["sequence"].as_str().unwrap();
        assert!(run("known").success().contains(&format!("\n{number} ")));
        assert!(
            run(&format!("count {number} 5")).success().contains(&format!("matches OEIS {number}"))
        );
        let terms = run(&format!("known {number} --format json")).json();
        let own = terms
            .as_array()
            .unwrap()
            .iter()
            .filter(|term| term["source"] == format!("OEIS {number}"));
        let sizes = sequence["first_n"].as_u64().unwrap()..=sequence["last_n"].as_u64().unwrap();
        assert!(own.map(|term| term["n"].as_u64().unwrap()).eq(sizes), "{number}");
    }
    for (short, long) in [
        ("A051906 1..7 -q", "count 1..7 --toroidal -q"),
        ("count -q 8 a002562", "count 8 --fundamental -q"),
        ("count 8 --sequence A002562 -q", "count 8 --fundamental -q"),
        ("list A051224 11 --fundamental", "list 11 --piece superqueen --fundamental"),
        ("solve A033148 12", "solve 12 --symmetry quarter-turn"),
        ("check A051906 1,3,5,2,4", "check --toroidal 1,3,5,2,4"),
    ] {
        assert_eq!(run(short).success(), run(long).success(), "{short}");
    }
    run("count A061994 5").refused("this program has no sequence A061994, only A000170");
    run("count A051906 5 --cube").refused("cannot be used with");
    run("count A051906 A051223 5").refused("multiple times");
    run("count A051906 5x6").refused("no rectangle");
    run("solve A002562 8").refused("which `solve` does not");
}

#[test]
fn a_file_may_be_named_after_a_sequence() {
    let folder = tempfile::tempdir().unwrap();
    let here = |call: &str| finish(queens(call).current_dir(&folder));
    assert_eq!(here("count 5 A051906 -q --checkpoint A051906").success(), "10\n");
    assert_eq!(here("count 7 A051906 -q").success(), "28\n");
    fs::write(folder.path().join("A000170"), "2 4 1 3").unwrap();
    here("check A000170").success();
}

#[test]
fn a_zero_by_theorem_says_so_in_every_format() {
    for format in ["text", "json", "csv", "bfile", "text --quiet"] {
        let says_so = |n| {
            let ran = run(&format!("count {n} --toroidal --format {format}"));
            ran.stderr.contains("Pólya") || ran.success().contains("Pólya")
        };
        assert!(says_so(32) && !says_so(7), "{format}");
    }
}

#[test]
fn what_has_no_meaning_is_refused() {
    for command in ["count", "plan", "list", "solve"] {
        run(&format!("{command} 4x5 --cube")).refused("not a rectangle");
        run(&format!("{command} 4x5 --symmetry quarter-turn")).refused("onto itself");
        run(&format!("{command} 4 --cube --symmetry half-turn")).refused("many axes");
        run(&format!("{command} 4x5x6")).refused("three equal sides");
    }
    for (call, cause) in [
        ("count 1..17 --cube", "up to n = 16"),
        ("count 8x33", "from 0 to 32"),
        ("count 8 --toroidal --engine split", "a variant needs the dfs engine"),
        ("count 8 --toroidal --partials first-row", "in parts"),
        ("count 8 --queens 5 --black-rows 3", "a row set needs"),
        ("count 8x10 --queen b4", "need a square"),
        ("count 8 --queens b4", "--queen fixes"),
        ("count 8 --format bfile --partials first-row", "one value for each n"),
        ("known 8 --queens 5", "no published sequence"),
        ("list 3 --cube --format algebraic", "layers"),
        ("solve 8 --toroidal --method formula", "a method is for the plain problem"),
        ("solve 1002 --piece superqueen", "a million squares"),
        ("check - --cube --symmetry half-turn", "many axes"),
    ] {
        run(call).refused(cause);
    }
}

#[test]
fn a_b_file_of_counts_is_that_of_the_published_figures() {
    for options in ["0..9", "1..9 --fundamental", "1..13 --toroidal", "1..4 --cube"] {
        let [counted, known] =
            ["count", "known"].map(|it| run(&format!("{it} {options} --format bfile")));
        assert!(known.stderr.contains("not computed"));
        assert_eq!(counted.success(), known.success());
    }
    assert_eq!(run("count 3..4 --cube --format bfile").success(), "3 4\n4 7\n");
    let known = run("known 29..30 --format json").json();
    assert!(known[0]["count"] == "28898919943828158328" && known[0]["computed"] == false);
    assert!(known[0]["confirmation"] == "unconfirmed" && known[1]["count"].is_null());
}

#[test]
fn the_rows_of_a_range_have_the_same_fields_where_one_is_plain() {
    let csv = run("count 5..7 --queens 6 --format csv").success();
    let rows = csv::Reader::from_reader(csv.as_bytes()).into_records();
    assert_eq!(rows.map(|row| row.unwrap()[1].to_owned()).collect::<Vec<_>>(), ["0", "4", "832"]);
}

#[cfg(unix)]
#[test]
fn a_merge_gives_the_commands_that_finish_a_variant() {
    for (problem, line) in [
        ("17 --toroidal", "variant toroidal"),
        ("4 --cube", "variant cube\nmost 7"),
        (
            "7x9 --piece superqueen --queens 4 --symmetry half-turn",
            "variant columns=9 superqueen queens=4 half-turn",
        ),
        (
            "7 --queens 5 --toroidal --queen b4",
            "fixed 0x0 0x0 0x0 0x2 0x0 0x0 0x0\nvariant toroidal queens=5",
        ),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let here = |call: &str| finish(queens(call).current_dir(&folder));
        here(&format!("count {problem} --shard 1/2 --checkpoint a")).success();
        assert!(
            fs::read_to_string(folder.path().join("a")).unwrap().contains(&format!("\n{line}\n"))
        );
        here("count 4 --shard 1/2 --checkpoint a").refused("it is for");
        here("audit a").success();

        let unfinished: serde_json::Value =
            serde_json::from_str(&here("merge a --format json").stdout).unwrap();
        let commands = unfinished[0]["commands"].as_array().unwrap().iter();
        let script =
            commands.map(|it| it.as_str().unwrap().replacen("queens ", "\"$0\" ", 1) + " --quiet");
        let merged = finish(
            crate::common::shell(&script.collect::<Vec<_>>().join(" && ")).current_dir(&folder),
        );
        assert_eq!(merged.success(), run(&format!("count {problem} --quiet")).success());
    }
}

#[test]
fn check_reads_back_what_list_writes() {
    for (size, options) in [
        ("7", "--toroidal"),
        ("5", "--queens 2"),
        ("4", "--queens 1 --toroidal"),
        ("4x6", ""),
        ("6x4", ""),
        ("3x2", ""),
        ("3", "--cube --queens 2"),
        ("2", "--cube"),
    ] {
        let is_cube = options.contains("cube");
        for format in ["columns", "board", "json", "leetcode", "csv", "flat", "algebraic"] {
            if is_cube && format == "algebraic" {
                continue;
            }
            let list = run(&format!("list {size} {options} --format {format}")).success();
            let shows_size = !size.contains('x') && matches!(format, "columns" | "board" | "json");
            let given = if shows_size { String::new() } else { format!("--size {size}") };
            let ran = check(&list, &format!("{options} --complete {given}"));
            assert_eq!(ran.status, Some(0), "{size} {options} {format}: {ran:?}");
        }
    }
}

#[test]
fn check_names_the_rule_that_is_broken() {
    for (text, options, reason) in [
        ("2 4 1 3", "--toroidal", "along a diagonal, round the edge"),
        ("2 4 1 3", "--piece superqueen", "as knights"),
        ("1 3 5 2 4", "--symmetry half-turn", "which is empty"),
        ("2 4 - 3", "--queens 2", "is 3, not 2"),
        ("Q . Q\n. . .", "--size 2x3", "along a row"),
        ("2 4 1 3", "--size 5", "4 × 4, not 5 × 5"),
        ("[1 -] [1 -]", "--cube", "straight through the layers"),
        ("[1 - -] [- 3 -] [- - -]", "--cube", "but 4 fit"),
    ] {
        let ran = check(text, options);
        assert!(ran.status == Some(1) && ran.stdout.contains(reason), "{text}: {ran:?}");
    }
    check("[1 - -] [- 3 -]", "--cube").refused("after 2 of 3 layers");
    check("a1 c2", "--queens 2").refused("--size");
    let ran = check("1 3 5 2 4\n1 3 5 2 4", "--toroidal --complete");
    assert!(ran.status == Some(1) && ran.stdout.contains("1 of 10, 1 duplicate"), "{ran:?}");
}

#[test]
fn solve_gives_a_solution_or_says_why_not() {
    for (size, options) in [
        ("1001", "--toroidal --piece superqueen"),
        ("29", "--toroidal --symmetry quarter-turn"),
        ("60", "--piece superqueen --symmetry half-turn"),
        ("12", "--toroidal --queens 10"),
        ("40x30", ""),
        ("13", "--cube"),
        ("6", "--cube --queens 8 --toroidal"),
    ] {
        let board = run(&format!("solve {size} {options}")).success();
        check(&board, &format!("{options} --size {size}")).success();
    }
    for (problem, status, cause) in [
        ("1000 --toroidal", 1, "Pólya"),
        ("9 --piece superqueen", 1, "no solution exists"),
        // Squares that are alike modulo 2 all attack each other, and there are 8 such classes.
        ("6 --cube --queens 9 --toroidal", 1, "no solution exists"),
        ("36 --toroidal --queens 35 --step-limit 100", 4, "limit"),
    ] {
        let ran = run(&format!("solve {problem}"));
        assert!(ran.status == Some(status) && ran.stderr.contains(cause), "{ran:?}");
    }
}

#[test]
fn solve_says_whether_a_cube_could_hold_more() {
    for (n, queens, proved) in [(4, 7, true), (7, 32, false), (11, 121, true)] {
        let fields = &run(&format!("solve {n} --cube --format json")).json()[0];
        assert!(fields["queens"] == queens && fields["proved"] == proved, "{fields}");
    }
    // At least the full 101-cube fits inside.
    let fields = &run("solve 102 --cube --format json").json()[0];
    assert!(fields["queens"].as_u64() >= Some(101 * 101) && fields["proved"] == false);
    let ran = run("solve 3 --cube");
    assert!(ran.stderr.contains("4 queens, proved"));
    let drawing = ran.success();
    assert_eq!([drawing.matches("layer").count(), drawing.matches('Q').count()], [3, 4]);
    assert_eq!(run("solve 3 --cube --format svg").success().matches("\"queen\"").count(), 4);
}
