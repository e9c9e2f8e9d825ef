//! The body of a handler that reads a resource.

use super::facts::Facts;
use super::handler::Handler;
use crate::python::rules::lowlevel::shapes::Shape;

const TEXT: &str = r#"text = $call
content = @{mcp.types.TextResourceContents}(
    uri=str(uri), text=text, mime_type="text/plain"
)
return $result(contents=[content])"#;
const ONE_ITEM: &str = r#"if isinstance(found, str | bytes):
    found = [@{mcp.server.lowlevel.helper_types.ReadResourceContents}(found)]
"#;
const ITEMS: &str = r#"result = $result(contents=[])
for item in found:
    if isinstance(item.content, bytes):
        result.contents.append(
            @{mcp.types.BlobResourceContents}(
                uri=str(uri),
                blob=@{base64}.b64encode(item.content).decode(),
                mime_type=item.mime_type or "application/octet-stream",$meta
            )
        )
    else:
        result.contents.append(
            @{mcp.types.TextResourceContents}(
                uri=str(uri),
                text=item.content,
                mime_type=item.mime_type or "text/plain",$meta
            )
        )
return result"#;
const META: &str = "\n                _meta=item.meta,";

pub fn body<'a>(facts: &Facts<'a, '_>, handler: &Handler<'a, '_>) -> String {
    let preparation = match handler.uri_argument() {
        (preparation, uri) if preparation.is_empty() => format!("uri = {uri}\n"),
        (preparation, _) => preparation,
    };
    let (call, mut shapes) = (handler.call(&["uri"]), handler.shapes(facts));
    // Neither SDK makes anything of `None`.
    let may_be_none = shapes.remove(&Shape::None);
    let body = if shapes == [Shape::Text].into() {
        if may_be_none { TEXT.replacen("text =", "text: @{typing.Any} =", 1) } else { TEXT.to_owned() }
    } else {
        let one_item = if shapes == [Shape::Items].into() { "" } else { ONE_ITEM };
        let items = ITEMS.replace("$meta", if facts.has_resource_meta { META } else { "" });
        format!("found: @{{typing.Any}} = $call\n{one_item}{items}")
    };
    preparation + &body.replace("$call", &call)
}
