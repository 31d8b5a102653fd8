//! A line of the timeline or of a scenario, in a few words.

use crate::app::widgets;
use crate::engine::sandbox::Request;
use crate::engine::value::text::json_as_text;

pub fn describe(request: &Request) -> String {
    match request {
        Request::Tick(tick) => format!("New tick, {} s later", tick.seconds),
        Request::Place(place) => format!("{} is put in {}", place.object_ref, place.state),
        Request::Call(call) => {
            let arguments: Vec<String> = call
                .args
                .iter()
                .map(|(name, value)| {
                    let words = match value.as_bool() {
                        Some(true) => "yes".into(),
                        Some(false) => "no".into(),
                        None => widgets::shortened(json_as_text(value).into(), 24),
                    };
                    format!("{name}: {words}")
                })
                .collect();
            let arguments = if arguments.is_empty() {
                String::new()
            } else {
                format!(" ({})", arguments.join(", "))
            };
            let role = call.role.iter().flatten().map(|role| format!(" as {role}"));
            let caller: String = role
                .chain(call.tenant.iter().map(|tenant| format!(" for {tenant}")))
                .collect();
            let way = if call.skips_gateway {
                ", straight to the server"
            } else {
                ""
            };
            format!(
                "{} on {}{arguments}{caller}{way}",
                call.action, call.object_ref
            )
        }
    }
}
