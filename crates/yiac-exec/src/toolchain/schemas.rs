//! Fetches providers' schemas into the store.

use yiac_error::Error;
use yiac_plan::Safe;
use yiac_repo::Consumer;
use yiac_repo::store::{LAST_LINE, is_whole, schema_path, schemas_for, stored_schemas};
use yiac_stack::{Schema, Schemas};

use crate::{Failure, Toolchain};

impl Toolchain<'_> {
    /// The schemas that these stacks need, once the stacks agree with them.
    pub async fn schemas(&self, consumer: &Consumer, stacks: &[usize]) -> Result<Schemas, Failure> {
        self.fetch_schemas(consumer, stacks).await?;
        let schemas = stored_schemas(consumer, stacks, self.host);
        Error::unless_empty(consumer.type_errors(stacks, &schemas))?;
        Ok(schemas)
    }

    /// Stores the schemas that these stacks need, and that are not stored yet.
    pub async fn fetch_schemas(
        &self,
        consumer: &Consumer,
        stacks: &[usize],
    ) -> Result<(), Failure> {
        for pin in schemas_for(consumer, stacks) {
            let (path, _alone) = (schema_path(self.host, pin), self.fetching.lock().await);
            if is_whole(&path) {
                continue;
            }
            let say = |doing: String| self.progress.step(&pin.source, &Safe::from_input(doing));
            say(format!("reading the schema of {}, once", pin.version));
            let locked = stacks
                .iter()
                .find_map(|&at| consumer.graph.stacks[at].lock_of(pin));
            let stored = async {
                let engine = self.engine().await?;
                let announce = || say(format!("verifying {} {}", pin.source, pin.version));
                let provider = engine.provider(
                    &pin.source,
                    &pin.version,
                    locked.map(|it| &it.hashes),
                    &announce,
                );
                let index = Schema::index(&engine.schema(&provider.await?).await?);
                yiac_engine::write_whole(&path, (index + LAST_LINE).as_bytes(), 0o400)
            };
            let stored = stored.await;
            self.progress.finish(&pin.source, &Safe::default());
            stored.map_err(|error| self.explainer.explain_alone(&error))?;
        }
        Ok(())
    }
}
