//! What a set of tools must offer, and the bridge from it to the protocol.

use std::sync::Arc;

use rmcp::handler::server::common::schema_for_input;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    JsonObject, ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::progress::Progress;
use crate::secrets::redact;

/// Why a tool gave no result. It is only ever shown.
pub type Failure = Box<dyn std::error::Error + Send + Sync>;
pub type ToolResult = Result<CallToolResult, Failure>;

/// Its methods may block.
pub trait Toolbox: Send + Sync + 'static {
    const INSTRUCTIONS: &'static str;

    fn tools(&self) -> Result<Vec<Tool>, Failure>;

    fn call(&self, name: &str, arguments: JsonObject, progress: &Progress) -> ToolResult;
}

#[derive(Debug, thiserror::Error)]
#[error("The arguments do not fit the tool's schema: {0}")]
pub struct Misfit(serde_json::Error);

pub fn tool<Arguments: JsonSchema + 'static>(name: &'static str, about: &'static str) -> Tool {
    Tool::new(
        name,
        about,
        schema_for_input::<Arguments>().unwrap_or_default(),
    )
}

pub fn read<Arguments: DeserializeOwned>(arguments: JsonObject) -> Result<Arguments, Misfit> {
    serde_json::from_value(arguments.into()).map_err(Misfit)
}

pub fn structured(result: &impl Serialize) -> ToolResult {
    Ok(CallToolResult::structured(serde_json::to_value(result)?))
}

pub struct Bridge<Tools>(pub Arc<Tools>);

impl<Tools: Toolbox> Bridge<Tools> {
    async fn off_the_runtime<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Tools) -> T + Send + 'static,
    ) -> Result<T, ErrorData> {
        let tools = self.0.clone();
        let work = tokio::task::spawn_blocking(move || work(&tools));
        work.await.map_err(internal)
    }
}

fn internal(error: impl std::fmt::Display) -> ErrorData {
    ErrorData::internal_error(error.to_string(), None)
}

impl<Tools: Toolbox> ServerHandler for Bridge<Tools> {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("gatewright", env!("CARGO_PKG_VERSION")))
            .with_instructions(Tools::INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools = self.off_the_runtime(Tools::tools).await?;
        Ok(ListToolsResult::with_all_items(tools.map_err(internal)?))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let progress = Arc::new(Progress::default());
        let shared = progress.clone();
        let work = self.off_the_runtime(move |tools| {
            tools.call(
                &request.name,
                request.arguments.unwrap_or_default(),
                &shared,
            )
        });
        let Some(result) = context.ct.run_until_cancelled(work).await else {
            progress.cancel();
            return Err(internal("The call was cancelled."));
        };
        // A model sees a tool's error, and so can mend its call. It never sees the protocol's.
        let as_tool_error = |why: Failure| {
            CallToolResult::error(vec![ContentBlock::text(redact(&why.to_string()))])
        };
        Ok(result?.unwrap_or_else(as_tool_error).into())
    }
}

/// Serves until the client closes standard input.
pub fn serve_on_stdio(tools: impl Toolbox) -> Result<(), Failure> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let result = runtime.block_on(async {
        match Bridge(Arc::new(tools))
            .serve(rmcp::transport::stdio())
            .await
        {
            Ok(service) => Ok(service.waiting().await.map(drop)?),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(error.into()),
        }
    });
    // A proof that is still running has no one to answer.
    runtime.shutdown_background();
    result
}
