pub fn launch(_: Option<std::path::PathBuf>, _: Option<String>, _: Option<std::path::PathBuf>) -> Result<(), String> {
    Ok(())
}
