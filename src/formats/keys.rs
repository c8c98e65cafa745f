//! The keys that the top of `levels.yaml`, a level, a suite, an override and a preset all take.

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::MapAccess;

use super::lit::keys::LitKeys;
use super::recipe::keys::RecipeKeys;
use crate::keys::{CommonKeys, Entry, KeyGroup};

#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Keys {
    #[serde(flatten)]
    pub common: CommonKeys,
    #[serde(flatten)]
    pub lit: LitKeys,
    #[serde(flatten)]
    pub recipe: RecipeKeys,
}

impl Entry for Keys {
    fn update(&mut self, stronger: &Keys) {
        self.common.update(&stronger.common);
        self.lit.update(&stronger.lit);
        self.lit.change_lists(&mut self.common);
        self.recipe.update(&stronger.recipe);
    }
}

impl KeyGroup for Keys {
    fn names() -> Vec<String> {
        [CommonKeys::names(), LitKeys::names(), RecipeKeys::names()].concat()
    }

    fn given(&self) -> Vec<String> {
        [self.common.given(), self.lit.given(), self.recipe.given()].concat()
    }

    fn read<'de, A: MapAccess<'de>>(&mut self, name: &str, map: &mut A) -> Result<(), A::Error> {
        self.common.read(name, map)?;
        self.lit.read(name, map)?;
        self.recipe.read(name, map)
    }
}
