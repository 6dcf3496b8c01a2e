//! Makes one name of a container's and that of a Terragrunt unit inside it.

use super::layers::Layers;

#[derive(Clone, Default)]
pub(crate) struct UnitNames {
    /// The first container in which Terragrunt spoke. Terragrunt's own errors name units as it knows
    /// them, so this container's name is left off.
    terragrunt_container: Vec<u8>,
}

impl UnitNames {
    pub fn complete(&mut self, Layers { unit, container, is_terragrunt, .. }: &mut Layers) {
        if *is_terragrunt && self.terragrunt_container.is_empty() {
            self.terragrunt_container.clone_from(container);
        }
        if !container.is_empty() && *container != self.terragrunt_container {
            let slash = (!unit.is_empty()).then_some(b'/');
            unit.splice(..0, container.iter().copied().chain(slash));
        }
    }
}
