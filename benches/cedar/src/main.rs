//! `gatewright replay` as a whole process, beside Cedar's decision alone on the same conditions, in one run.
//!
//!     cargo build --release && cargo run --release --manifest-path benches/cedar/Cargo.toml -- target/release/gatewright

#[path = "../../measure.rs"]
mod measure;
#[path = "../../workload.rs"]
mod workload;

use std::error::Error;
use std::process::Command;
use std::time::Instant;

use cedar_policy::{Authorizer, Context, Decision, Entities, PolicySet, Request};
use serde_json::json;

const CALLS: usize = 100_000;
const ROUNDS: usize = 5;

fn main() -> Result<(), Box<dyn Error>> {
    let binary = std::env::args().nth(1).ok_or("give the path of a release build of gatewright")?;
    let (folder, conditions) = (tempfile::tempdir()?, workload::conditions(20));
    workload::write(folder.path(), 50, &conditions, CALLS)?;

    let forbid = |workload::Condition { amount, percent, exempt }: &workload::Condition| {
        format!("forbid(principal, action, resource) when {{ context.amount > {amount} && context.percent > {percent} && context.src != \"{exempt}\" }};")
    };
    let policies: PolicySet = format!("permit(principal, action, resource);{}", conditions.iter().map(forbid).collect::<String>()).parse()?;
    let mut requests = Vec::new();
    for call in workload::calls(50, CALLS) {
        let context = Context::from_json_value(json!({"amount": call.total, "percent": call.discount, "src": call.actor}), None)?;
        let (principal, action) = (format!("User::\"{}\"", call.actor).parse()?, format!("Action::\"Action{}\"", call.action).parse()?);
        requests.push(Request::new(principal, action, "Order::\"1\"".parse()?, context, None)?);
    }

    let (authorizer, entities) = (Authorizer::new(), Entities::empty());
    let (mut cedar, mut ours) = (Vec::new(), Vec::new());
    let per_call = |start: Instant| start.elapsed().as_secs_f64() * 1e6 / CALLS as f64;
    for _ in 0..ROUNDS {
        let start = Instant::now();
        let allowed = requests.iter().filter(|request| authorizer.is_authorized(request, &policies, &entities).decision() == Decision::Allow).count();
        cedar.push(per_call(start));
        let start = Instant::now();
        let output = Command::new(&binary).arg("replay").arg(folder.path()).arg(folder.path().join("requests.jsonl")).output()?;
        ours.push(per_call(start));
        if !String::from_utf8_lossy(&output.stdout).contains(&format!("{CALLS} calls: {allowed} PASS")) {
            return Err(format!("the two disagree: Cedar allows {allowed} calls").into());
        }
    }
    let (cedar, ours) = (measure::median(cedar), measure::median(ours));
    println!("Cedar {}, decision alone: {cedar:.2} µs a call", cedar_policy::get_sdk_version());
    println!("gatewright replay, whole process: {ours:.2} µs a call ({:.2} of Cedar's)", ours / cedar);
    Ok(())
}
