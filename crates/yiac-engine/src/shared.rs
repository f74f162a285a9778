//! One value for each folder, for as long as any stack that works in that folder holds it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use crate::Error;

pub(crate) struct Shared<T>(Mutex<BTreeMap<PathBuf, Weak<T>>>);

impl<T> Shared<T> {
    pub const fn new() -> Self {
        Self(Mutex::new(BTreeMap::new()))
    }

    pub fn get_or_make(
        &self,
        folder: &Path,
        make: impl FnOnce() -> Result<T, Error>,
    ) -> Result<Arc<T>, Error> {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(held) = all.get(folder).and_then(Weak::upgrade) {
            return Ok(held);
        }
        let made = Arc::new(make()?);
        all.insert(folder.to_owned(), Arc::downgrade(&made));
        Ok(made)
    }
}
