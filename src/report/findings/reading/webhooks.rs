//! The words for a webhook that cannot work, or that gives a secret away.

use super::{Also, Words, say};
use crate::analysis::findings::reading::webhooks::{WebhookFault, WebhookSlip};

pub fn words(WebhookSlip { action, url, fault }: &WebhookSlip) -> Words {
    let blocked = |why: &str| say(format!("The server never sends {action}'s webhook: {why}."));
    let words = match fault {
        WebhookFault::Blocked(why) => blocked(why),
        WebhookFault::MalformedPort => {
            blocked("its url's port is malformed, which crashes the call after the edge is written")
        }
        WebhookFault::HoldsSecret => {
            say(format!("{action}'s webhook url holds a password or token."))
                .advise("Anyone who can read the catalog, in git or on the server, can read it.")
                .offer("Take it out of the url")
        }
    };
    words.filed_under(url)
}
