//! The words of the findings that come from reading the files.

use super::Words;
use crate::analysis::findings::reading::Slip;

pub fn words(slip: &Slip) -> Words {
    match slip.clone() {
        Slip::Document {
            message,
            help,
            fix_label,
            subject,
        } => Words {
            headline: message,
            help,
            fix_label,
            subject,
        },
    }
}
