//! What the window takes from outside, so that a test can give it its own.

use std::path::PathBuf;

use crate::remote::author::Endpoint;
use crate::remote::model::Hub;
use crate::store::UserData;

#[derive(Clone)]
pub struct Environment {
    pub user_data: UserData,
    pub hub: Hub,
    pub language_model: Endpoint,
    pub path: Option<PathBuf>,
    pub workspace: Option<String>,
    pub model: Option<PathBuf>,
}
