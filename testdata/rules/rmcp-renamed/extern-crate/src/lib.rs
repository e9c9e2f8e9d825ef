extern crate rmcp as mcp;

pub mod replies;
