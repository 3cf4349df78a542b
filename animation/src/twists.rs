//! Checks twist chains and finds their bones.

use tassel_model::description::{Description, Twist};
use tassel_model::error::{Result, invalid};
use tassel_model::exhaustive::{Dispersal, Exhaustive};
use tassel_model::skeleton::Skeleton;
use tassel_model::transform::Transform;

/// The most bones that all of an avatar's twist chains may hold.
const MAX_BONES: usize = 1 << 14;
/// The largest multiple of the twist that a bone may take.
const MAX_AMOUNT: f64 = 100.0;

/// A description's twist chains, in order.
#[derive(Clone, Debug, Default)]
pub struct Twists {
    pub chains: Vec<TwistChain>,
}

/// A twist, with the bones that it is dispersed along.
#[derive(Clone, Debug)]
pub struct TwistChain {
    pub twist: Twist,
    pub dispersal: Dispersal,
    /// From the root bone to the end bone, each with its rest transform.
    pub bones: Vec<(usize, Transform)>,
    /// How many of them turn; the last of these is the reference bone. Zero if the chain changes nothing.
    pub turning: usize,
}

impl Twists {
    /// Refuses a twist whose bones or numbers are wrong.
    pub fn new(description: &Description, twists: &[Twist]) -> Result<Self> {
        if twists.is_empty() {
            return Ok(Self::default());
        }
        let skeleton = Skeleton::new(description, "avatar")?;
        let mut chains = Vec::new();
        let mut bones = 0;
        for (index, twist) in twists.iter().enumerate() {
            let refuse = |cause| invalid(format!("twist {index}"), cause);
            let chain = TwistChain::new(&skeleton, twist).map_err(refuse)?;
            bones += chain.bones.len();
            if bones > MAX_BONES {
                return Err(refuse(format!("the twist chains hold more than {MAX_BONES} bones")));
            }
            chains.push(chain);
        }
        Ok(Self { chains })
    }
}

impl TwistChain {
    fn new(skeleton: &Skeleton, twist: &Twist) -> std::result::Result<Self, String> {
        if let Some(missing) = [twist.root, twist.end].into_iter().find(|&node| node >= skeleton.nodes.len()) {
            return Err(format!("there is no node {missing}; the avatar has {}", skeleton.nodes.len()));
        }
        let (above, below) = skeleton.route(Some(twist.root), Some(twist.end));
        if !above.is_empty() {
            let end = skeleton.label(twist.end);
            let root = skeleton.label(twist.root);
            return Err(format!("its end, {end}, is not below its root, {root}"));
        }
        let bones: Vec<_> =
            [twist.root].into_iter().chain(below).map(|node| (node, skeleton.nodes[node].rest)).collect();
        let turning = bones.len() - usize::from(!twist.extend_end);
        let chain = Self {
            twist: twist.clone(),
            dispersal: twist.dispersal.exhaustive(),
            bones,
            turning: if turning < 2 { 0 } else { turning },
        };

        if twist.twist_from.is_some_and(|from| !Transform::IDENTITY.with_rotation(from).parts().1.is_finite()) {
            return Err("twist_from is zero or not finite".into());
        }
        match &chain.dispersal {
            Dispersal::Weighted(position) if !(0.0..=1.0).contains(position) => {
                Err(format!("the weight position is {position}, but must be from 0 to 1"))
            }
            Dispersal::Custom(amounts) if !(chain.turning..=chain.bones.len()).contains(&amounts.len()) => {
                Err(format!("{} amounts for {} bones", amounts.len(), chain.bones.len()))
            }
            Dispersal::Curve(curve) if !curve.keys.is_sorted_by(|a, b| a.position <= b.position) => {
                Err("its curve's keys are not in order of position".into())
            }
            _ if !(0..chain.turning).all(|bone| chain.fixed_amount(bone).abs() <= MAX_AMOUNT) => {
                Err(format!("an amount is not finite, or is beyond ±{MAX_AMOUNT}"))
            }
            _ => Ok(chain),
        }
    }

    /// The nodes that it turns.
    pub(crate) fn turned(&self) -> impl Iterator<Item = usize> + '_ {
        self.bones[..self.turning].iter().map(|&(node, _)| node)
    }

    /// The share of the twist taken up to `bone`, or 0 where that depends on lengths.
    pub fn fixed_amount(&self, bone: usize) -> f64 {
        match &self.dispersal {
            Dispersal::Even => (bone + 1) as f64 / self.turning as f64,
            Dispersal::Weighted(_) => 0.0,
            Dispersal::Custom(amounts) => amounts[bone].into(),
            Dispersal::Curve(curve) => curve.at(bone as f64 / (self.bones.len() - 1) as f64),
        }
    }
}
