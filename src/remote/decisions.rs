//! Fetching the decisions that a server has stored. It changes nothing there.

use super::Client;
use super::error::{ClientError, RemoteError};
use crate::document::DocKind;
use crate::engine::sandbox::is_workspace_name;
use crate::progress::Progress;
use crate::service::batch::History;
use crate::store::history;

impl Client {
    /// Asking for a workspace that does not exist creates it, so one that is not listed needs `reads_unlisted`.
    pub fn decisions(
        &self,
        workspace: &str,
        reads_unlisted: bool,
        progress: &Progress,
    ) -> Result<History, RemoteError> {
        let name = workspace.to_owned();
        let listed = self.workspaces()?;
        if !is_workspace_name(&name) {
            return Err(RemoteError::BadName(name));
        }
        if !listed.contains(&name) {
            self.check_credentials(&listed)?;
            let is_never_listed = DocKind::named(&name).is_some_and(DocKind::is_deployed);
            if !(reads_unlisted || is_never_listed) {
                return Err(RemoteError::NotListed { name, listed });
            }
        }
        let reply = self.stream("graph/decisions", workspace)?;
        let url = self.url.clone();
        let size = reply.content_length();
        (history::read(reply, size, progress))
            .map_err(|cause| ClientError::NoDecisions { url, cause }.into())
    }
}
