//! Groups of keys, and how the layers of `levels.yaml` combine them.

use std::hash::Hash;

use indexmap::IndexMap;
use serde::de::MapAccess;

use super::values::Words;

/// How a key combines with the same key of a weaker layer: maps merge, `args` append, and
/// everything else replaces.
pub trait Layer: Default {
    fn lay(&mut self, stronger: &Self);
    fn is_unset(&self) -> bool;
}

impl<T: Clone> Layer for Option<T> {
    fn lay(&mut self, stronger: &Self) {
        if stronger.is_some() {
            self.clone_from(stronger);
        }
    }

    fn is_unset(&self) -> bool {
        self.is_none()
    }
}

impl Layer for Words {
    fn lay(&mut self, stronger: &Self) {
        self.0.extend_from_slice(&stronger.0);
    }

    fn is_unset(&self) -> bool {
        self.0.is_empty()
    }
}

/// An entry of a map, which a stronger layer's entry of the same name updates.
pub trait Entry: Clone {
    fn update(&mut self, stronger: &Self) {
        self.clone_from(stronger);
    }
}

impl Entry for String {}
impl Entry for Option<String> {}

impl<K: Clone + Eq + Hash, V: Entry> Layer for IndexMap<K, V> {
    fn lay(&mut self, stronger: &Self) {
        for (name, value) in stronger {
            self.entry(name.clone())
                .and_modify(|own| own.update(value))
                .or_insert_with(|| value.clone());
        }
    }

    fn is_unset(&self) -> bool {
        self.is_empty()
    }
}

/// Keys that can share a mapping with other groups. serde's `flatten` cannot read such a mapping
/// for us: it lets unknown keys through, and loses the line of every error.
pub trait KeyGroup: Entry + Default {
    fn names() -> Vec<String>;
    /// The names of the keys that have a value.
    fn given(&self) -> Vec<String>;
    /// Reads the value of the key `name`, if that is one of this group's.
    fn read<'de, A: MapAccess<'de>>(&mut self, name: &str, map: &mut A) -> Result<(), A::Error>;
}

/// A field's name as `levels.yaml` spells it.
pub fn key_name(field: &str) -> String {
    field.trim_start_matches("r#").replace('_', "-")
}

/// Defines a struct that is a [`KeyGroup`]. `before_update` sees each stronger layer before it is laid.
macro_rules! key_group {
    ($(#[$doc:meta])* $name:ident { $($(#[$about:meta])* $key:ident: $kind:ty,)* } $(before_update: $prepare:path)?) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
        pub struct $name {$(
            $(#[$about])*
            #[serde(skip_serializing_if = "crate::keys::Layer::is_unset")]
            pub $key: $kind,
        )*}

        impl $crate::keys::Entry for $name {
            fn update(&mut self, stronger: &Self) {
                $($prepare(self, stronger);)?
                $($crate::keys::Layer::lay(&mut self.$key, &stronger.$key);)*
            }
        }

        impl $crate::keys::KeyGroup for $name {
            fn names() -> Vec<String> {
                [$(stringify!($key)),*].map($crate::keys::key_name).into()
            }

            fn given(&self) -> Vec<String> {
                let unset = [$($crate::keys::Layer::is_unset(&self.$key)),*];
                let names = Self::names().into_iter().zip(unset);
                names.filter_map(|(name, is_unset)| (!is_unset).then_some(name)).collect()
            }

            fn read<'de, A>(&mut self, name: &str, map: &mut A) -> Result<(), A::Error>
            where
                A: serde::de::MapAccess<'de>,
            {
                $(if name == $crate::keys::key_name(stringify!($key)) {
                    self.$key = map.next_value()?;
                })*
                Ok(())
            }
        }
    };
}
pub(crate) use key_group;

/// The value of a text key. An empty text switches off what a weaker layer gives.
pub fn switched_on(key: &Option<String>) -> Option<&str> {
    key.as_deref().filter(|text| !text.is_empty())
}
