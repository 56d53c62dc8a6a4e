//! The macros that declare a record, or a type of field.

/// Makes a `Leaf` type usable as a required and as an optional field.
macro_rules! leaf_slots {
    ($type:ty, $kind:expr) => {
        const _: () = {
            use $crate::model::record::{HasKind, Leaf, Literal, Slot, View};
            use $crate::model::shape::Kind;

            impl HasKind for $type {
                const KIND: Kind = $kind;
            }
            impl HasKind for Option<$type> {
                const KIND: Kind = $kind;
            }
            impl Slot for $type {
                fn view(&self) -> View<'_> {
                    View::Leaf(self.literal())
                }
                fn clear(&mut self) {
                    *self = Self::default();
                }
                fn put(&mut self, literal: &Literal<'_>) -> bool {
                    Self::from_literal(literal).map(|value| *self = value).is_some()
                }
            }
            impl Slot for Option<$type> {
                fn view(&self) -> View<'_> {
                    self.as_ref().map_or(View::Absent, Slot::view)
                }
                fn clear(&mut self) {
                    *self = None;
                }
                fn put(&mut self, literal: &Literal<'_>) -> bool {
                    *self = <$type>::from_literal(literal);
                    self.is_some()
                }
            }
        };
    };
}
pub(crate) use leaf_slots;

/// Declares a struct together with its `Shape`. The doc comments also go into the JSON Schema.
macro_rules! record {
    (
        $(#[doc = $doc:literal])+
        $type:ident, $name:literal, $form:ident {
            $($(#[doc = $field_doc:literal])+ $field:ident: $field_type:ty = $spec:expr,)+
        }
    ) => {
        $(#[doc = $doc])+
        #[derive(Clone, Debug, Default, PartialEq)]
        pub struct $type {
            $($(#[doc = $field_doc])+ pub $field: $field_type,)+
            // Hidden, so that a literal outside the workspace needs `..Default::default()` and survives a new field.
            #[doc(hidden)]
            pub spans: $crate::model::record::Spans,
        }

        const _: () = {
            use $crate::diagnostic::Span;
            use $crate::model::record::{HasKind, Record, Slot, Spans, View};
            use $crate::model::shape::{Form, Kind, Shape};

            static SHAPE: Shape = Shape {
                name: $name,
                form: Form::$form,
                doc: concat!($($doc),+),
                fields: &[$($spec.holding(<$field_type as HasKind>::KIND, concat!($($field_doc),+))),+],
            };

            impl $type {
                #[doc(hidden)]
                pub const SHAPE: &'static Shape = &SHAPE;

                /// Where this begins in the text that it was read from.
                pub fn span(&self) -> Span {
                    self.spans.head
                }

                /// Where the value of a field was written, by the field's name in KDL.
                pub fn span_of(&self, field: &str) -> Option<Span> {
                    self.spans.get(SHAPE.index_named(field)?)
                }
            }

            impl Record for $type {
                fn shape(&self) -> &'static Shape {
                    Self::SHAPE
                }
                fn slot(&self, index: usize) -> &dyn Slot {
                    [$(&self.$field as &dyn Slot),+][index]
                }
                fn slot_mut(&mut self, index: usize) -> &mut dyn Slot {
                    let slots = [$(&mut self.$field as &mut dyn Slot),+];
                    slots[index]
                }
                fn spans(&self) -> &Spans {
                    &self.spans
                }
                fn spans_mut(&mut self) -> &mut Spans {
                    &mut self.spans
                }
            }

            impl HasKind for Option<$type> {
                const KIND: Kind = Kind::One(&SHAPE);
            }
            impl Slot for Option<$type> {
                fn view(&self) -> View<'_> {
                    self.as_ref().map_or(View::Absent, |record| View::Records(vec![record]))
                }
                fn clear(&mut self) {
                    *self = None;
                }
                fn add_record(&mut self) -> Option<&mut dyn Record> {
                    Some(self.insert($type::default()))
                }
                fn records_mut(&mut self) -> Vec<&mut dyn Record> {
                    self.iter_mut().map(|record| record as &mut dyn Record).collect()
                }
            }

            impl HasKind for Vec<$type> {
                const KIND: Kind = Kind::Many(&SHAPE);
            }
            impl Slot for Vec<$type> {
                fn view(&self) -> View<'_> {
                    if self.is_empty() {
                        return View::Absent;
                    }
                    View::Records(self.iter().map(|record| record as &dyn Record).collect())
                }
                fn clear(&mut self) {
                    *self = Vec::new();
                }
                fn add_record(&mut self) -> Option<&mut dyn Record> {
                    // Most lists hold one or two records, and a `Vec` would make room for four.
                    self.reserve_exact(usize::from(self.len() < 4));
                    self.push($type::default());
                    self.last_mut().map(|record| record as &mut dyn Record)
                }
                fn records_mut(&mut self) -> Vec<&mut dyn Record> {
                    self.iter_mut().map(|record| record as &mut dyn Record).collect()
                }
            }
        };
    };
}
pub(crate) use record;
