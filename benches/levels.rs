//! Shows where the colour split's time goes, level by level.
//!
//! `cargo bench --features stats --bench levels -- [N [KERNEL]]`

use queens::{Kernel, LevelStats};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut args = std::env::args().skip(1).filter(|arg| arg != "--bench");
    let n = args.next().map_or(Ok(20), |n| n.parse())?;
    let kernel = args.next().map(|name| name.parse::<Kernel>()).transpose()?;
    let levels = LevelStats::measure(n, kernel)?;

    println!("| Black queens | Cells | Pairs | Matches | Loads | Seconds | Set-up | Chain |");
    println!("|--:|--:|--:|--:|--:|--:|--:|--:|");
    for level in &levels {
        let LevelStats { black_queens, cells, pairs, matches, loads, .. } = level;
        println!(
            "| {black_queens} | {cells:.1e} | {pairs:.1e} | {matches:.1e} | {loads:.1e} | {:.3} | {:.3} | {:.4} |",
            level.seconds, level.set_up_seconds, level.chain_seconds
        );
    }
    let work: f64 = levels.iter().map(|level| level.seconds).sum();
    let chain = levels.iter().map(|level| level.chain_seconds).fold(0.0, f64::max);
    println!(
        "\nThe work is {work:.3} s, and its longest chain {chain:.4} s, or {:.2}%.",
        100.0 * chain / work
    );
    Ok(())
}
