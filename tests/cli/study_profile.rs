//! `queens profile`, and through it the plot files of every command.

use std::fs;

use queens::Kernel;

use crate::common::{finish, queens, run, table};

#[test]
fn every_kernel_gives_the_published_nodes_at_each_depth() {
    for kernel in Kernel::available() {
        for row in table("profile.tsv") {
            let profile =
                run(&format!("profile {} --format json --kernel {kernel}", row[0])).json();
            let expected: Vec<&str> = row[1].split(',').collect();
            assert_eq!(profile["nodes_by_depth"], serde_json::json!(expected));
        }
    }
}

#[test]
fn totals_are_the_published_ones() {
    for row in &table("profile_totals.tsv")[..=15] {
        let profile = run(&format!("profile {} --format json --threads 3", row[0])).json();
        assert_eq!(profile["total_nodes"], row[1]);
    }
}

#[test]
fn text_and_csv_have_a_row_for_each_depth() {
    let csv = run("profile 3 --format csv").success();
    assert_eq!(csv, "n,depth,nodes\n3,0,1\n3,1,3\n3,2,2\n3,3,0\n");
    let text = run("profile 4").success();
    let lines: Vec<Vec<_>> = text.lines().map(|line| line.split_whitespace().collect()).collect();
    assert_eq!(lines[3], ["2", "6", "35.3%", "0.67"]);
    assert_eq!(lines[6], ["total", "17"]);
}

#[test]
fn a_plot_has_a_dot_for_each_depth_that_has_nodes() {
    let folder = tempfile::tempdir().unwrap();
    for (n, dots) in [(0, 1), (3, 3), (8, 9)] {
        finish(queens(&format!("profile {n} --plot tree.svg")).current_dir(&folder)).success();
        let svg = fs::read_to_string(folder.path().join("tree.svg")).unwrap();
        assert!(
            svg.contains(&format!("the {n} × {n} board")) && svg.trim_end().ends_with("</svg>")
        );
        assert_eq!(svg.matches("<circle").count(), dots);
    }
}

#[test]
fn a_bad_plot_path_fails_before_the_work_and_a_failure_leaves_files_alone() {
    let folder = tempfile::tempdir().unwrap();
    let profile = |plot: &str| {
        let mut command = queens(&format!("profile 32 --plot {plot}"));
        finish(command.current_dir(&folder).env("RAYON_NUM_THREADS", "99999"))
    };
    profile("missing/tree.svg").refused("cannot write missing/tree.svg");
    profile(".").refused("cannot write .");
    profile("tree.png").refused("write tree.svg");

    fs::write(folder.path().join("old.svg"), "<svg/>").unwrap();
    profile("old.svg").refused("99999");
    profile("new.svg").refused("99999");
    assert_eq!(fs::read_to_string(folder.path().join("old.svg")).unwrap(), "<svg/>");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_board_past_the_limit_is_refused() {
    run("profile 33").refused("from 0 to 32");
}
