//! The work behind a decision table of 500 rows and 20 columns, step by step.
//!
//!     cargo bench --features internals --bench tables

use std::time::Instant;

/// As in the program.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const ROUNDS: usize = 5;

fn main() {
    gatewright::internals::table_steps(500, 20, &mut |name, step| {
        let time = |_| {
            let start = Instant::now();
            step();
            start.elapsed()
        };
        let mut times: Vec<_> = (0..ROUNDS).map(time).collect();
        times.sort();
        println!("{name:44} {:9.3} ms", times[ROUNDS / 2].as_secs_f64() * 1e3);
    });
}
