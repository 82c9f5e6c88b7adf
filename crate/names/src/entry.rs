//! One name, and the way between its states and its voxels.

use cairn_world::{Block, Material, Shape, Voxel};

use crate::state::{Keeping, State};

/// A block that has a name.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Without `minecraft:`.
    pub name: String,
    /// All that it has in Minecraft.
    pub states: Vec<State>,
    /// One for each choice of the states that are kept in the colour. The first has the defaults.
    pub(crate) variants: Vec<Block>,
}

impl Entry {
    /// One of our own, in which no state changes the colour.
    pub(crate) fn own(material: Material, shape: Shape, mut states: Vec<State>) -> Self {
        let name = match shape {
            Shape::Cube => material.name().into(),
            _ => [material.name(), "_", shape.name()].concat(),
        };
        for state in states.iter_mut().filter(|it| it.keeping == Keeping::Colour) {
            state.keeping = Keeping::Dropped;
        }
        Self { name, states, variants: vec![Block::new(material, shape)] }
    }

    /// With the default for every state.
    pub fn usual(&self) -> Block {
        self.block(&vec![0; self.states.len()])
    }

    /// `choices` has, for each of [`Self::states`], the index of its value.
    pub fn block(&self, choices: &[usize]) -> Block {
        let chosen = || self.states.iter().zip(choices);
        let coloured = chosen().filter(|(state, _)| state.keeping == Keeping::Colour);
        let variant = coloured.rfold(0, |number, (state, at)| number * state.values.len() + at);
        let mut block = self.variants[variant];
        for (state, &at) in chosen().filter(|(state, _)| state.keeping == Keeping::Pose) {
            state.apply(state.values[at], &mut block);
        }
        block
    }

    /// The choices that give just this voxel, which is of a variant, if any do.
    pub fn choices(&self, variant: usize, voxel: Voxel) -> Option<Vec<usize>> {
        let mut choices = self.choices_of(variant);
        // A vine clings to at least one side.
        let clings =
            self.states.iter().any(|it| it.keeping == Keeping::Pose && it.side().is_some());
        (usize::from(clings)..self.count(Keeping::Pose)).find(|&pose| {
            self.spread(pose, Keeping::Pose, &mut choices);
            self.block(&choices).voxel() == voxel
        })?;
        Some(choices)
    }

    /// The choices of a variant in its default pose.
    pub fn choices_of(&self, variant: usize) -> Vec<usize> {
        let mut choices = vec![0; self.states.len()];
        self.spread(variant, Keeping::Colour, &mut choices);
        choices
    }

    /// Every choice that makes a difference to the voxel. The defaults are first.
    pub(crate) fn all_choices(&self) -> impl Iterator<Item = Vec<usize>> {
        let poses = self.count(Keeping::Pose);
        (0..self.variants.len() * poses).map(move |number| {
            let mut choices = self.choices_of(number / poses);
            self.spread(number % poses, Keeping::Pose, &mut choices);
            choices
        })
    }

    /// In how many ways the states that are kept so can be chosen.
    pub(crate) fn count(&self, keeping: Keeping) -> usize {
        self.states.iter().filter(|it| it.keeping == keeping).map(|it| it.values.len()).product()
    }

    fn spread(&self, mut number: usize, keeping: Keeping, choices: &mut [usize]) {
        for (state, choice) in self.states.iter().zip(choices) {
            if state.keeping == keeping {
                *choice = number % state.values.len();
                number /= state.values.len();
            }
        }
    }
}
