//! Loading and downloading the similarity model.

use std::path::PathBuf;
use std::sync::Arc;

use super::failure::Failure;
use crate::engine::rules::similarity::Scoring;
use crate::engine::workspace::Workspace;
use crate::progress::Progress;
use crate::remote::model::{self, Hub, Model};

/// The model in the chosen folder, or else the one with this id if it has been downloaded.
pub fn load(
    hub: &Hub,
    chosen: Option<PathBuf>,
    model_id: Option<&str>,
) -> Result<Option<Arc<Model>>, Failure> {
    let Some(folder) = chosen.or_else(|| hub.cached(model_id?)) else {
        return Ok(None);
    };
    Ok(Some(Arc::new(Model::load(&folder)?)))
}

pub fn download(hub: &Hub, model_id: &str, progress: &Progress) -> Result<PathBuf, Failure> {
    Ok(hub.download(model_id, progress)?)
}

/// Scores with the workspace's own model, if that has been downloaded.
pub fn own_scoring(workspace: &Workspace, hub: &Hub) -> Result<Scoring, Failure> {
    Ok(model::scoring(
        Model::for_workspace(workspace, None, hub)?.as_ref(),
    ))
}
