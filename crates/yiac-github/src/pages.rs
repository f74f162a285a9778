//! Reads GitHub's lists, which come a page at a time.

use http::{HeaderMap, Method};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::client::parse;
use crate::error::invalid;
use crate::{Client, Error};

impl Client {
    /// One page of a list, and whether another follows. `field` names the list where an object wraps it.
    pub(crate) async fn page<T: DeserializeOwned>(
        &self,
        path: &str,
        field: Option<&str>,
        page: u32,
    ) -> Result<(Vec<T>, bool), Error> {
        let route = format!(
            "{}{path}{}per_page=100&page={page}",
            self.repo,
            if path.contains('?') { '&' } else { '?' }
        );
        let (headers, bytes) = self.send(Method::GET, &route, None).await?;
        let body: Value = parse(&bytes)?;
        let items = Vec::deserialize(field.map_or(&body, |field| &body[field])).map_err(invalid)?;
        Ok((items, next_page(&headers).is_some()))
    }

    pub(crate) async fn list<T: DeserializeOwned>(
        &self,
        path: &str,
        field: Option<&str>,
    ) -> Result<Vec<T>, Error> {
        let mut all = Vec::new();
        for page in 1.. {
            let (items, has_more) = self.page(path, field, page).await?;
            all.extend(items);
            if !has_more {
                break;
            }
        }
        Ok(all)
    }
}

/// The address of a list's next page.
pub(crate) fn next_page(headers: &HeaderMap) -> Option<&str> {
    let link = headers
        .get("link")?
        .to_str()
        .ok()?
        .split(',')
        .find(|link| link.contains("rel=\"next\""))?;
    Some(link.split_once('<')?.1.split_once('>')?.0)
}
