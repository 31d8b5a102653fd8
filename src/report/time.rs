//! When something happened, in words.

use time::OffsetDateTime;
use time::macros::format_description;

use crate::words::count_of;

/// Such as "5 minutes ago".
pub fn age(then: OffsetDateTime, now: OffsetDateTime) -> String {
    let passed = now - then;
    let units = [
        (passed.whole_days(), "day"),
        (passed.whole_hours(), "hour"),
        (passed.whole_minutes(), "minute"),
    ];
    match units.into_iter().find(|(count, _)| *count > 0) {
        Some((count, unit)) => format!("{} ago", count_of(count as usize, unit)),
        None => "just now".into(),
    }
}

/// Such as "3 Mar 2026, 14:05:09 UTC".
pub fn date_and_time(then: OffsetDateTime) -> String {
    let form = format_description!(
        "[day padding:none] [month repr:short] [year], [hour]:[minute]:[second] UTC"
    );
    then.to_utc().format(form).unwrap_or_default()
}
