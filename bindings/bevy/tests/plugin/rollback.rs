//! Going back to a checkpoint, and running frames again.

use bevy_tassel::tassel::ChainId;
use bevy_tassel::{TasselCheckpoint, TasselWeights, replay_frame};

use super::*;

fn save(app: &mut App) -> TasselCheckpoint {
    let mut checkpoint = TasselCheckpoint::default();
    tassel_world(app).save_checkpoint(&mut checkpoint).unwrap();
    checkpoint
}

#[test]
fn replayed_frames_give_the_bits_of_an_app_that_knew_better() {
    let path = |frame: u8| 0.1 * (0.3 * f32::from(frame)).sin();
    let [guessed, known, corrected] = [(true, false), (false, false), (true, true)].map(|(guesses, corrects)| {
        let mut app = app();
        let (avatar, bones) = spawn_avatar(&mut app);
        walk(&mut app, avatar, 10);
        let checkpoint = save(&mut app);
        for frame in 0..6 {
            local(&mut app, avatar).translation.x = if guesses { 0.0 } else { path(frame) };
            app.update();
        }
        if corrects {
            tassel_world(&mut app).restore_checkpoint(&checkpoint).unwrap();
            for frame in 0..6 {
                local(&mut app, avatar).translation.x = path(frame);
                replay_frame(app.world_mut(), Duration::from_secs_f64(1.0 / 60.0).as_secs_f64()).unwrap();
            }
        }
        local(&mut app, avatar).translation.x = path(6);
        app.update();
        *local(&mut app, bones[1])
    });
    assert!(corrected == known && guessed != known);
}

#[test]
fn after_a_rollback_the_avatars_fit_the_entities() {
    let mut app = app();
    let [(stays, _), (leaves, _)] = [(); 2].map(|()| spawn_avatar(&mut app));
    app.update();
    let rig = pigtails(1.0).rig;
    let unowned = tassel_world(&mut app).spawn(&rig, tassel::Placement::IDENTITY).unwrap();
    let checkpoint = save(&mut app);
    app.world_mut().despawn(leaves);
    app.world_mut().entity_mut(stays).insert(pigtails(0.2));
    let comers = [(); 3].map(|()| spawn_avatar(&mut app));
    app.update();

    tassel_world(&mut app).restore_checkpoint(&checkpoint).unwrap();
    app.world_mut().despawn(comers[0].0);
    walk(&mut app, comers[1].0, 60);
    assert_lag(&app, &comers[1].1, LAG);
    assert_lag(&app, &comers[2].1, 0.0);
    let ids = [stays, comers[1].0, comers[2].0].map(|avatar| id_of(&app, avatar));
    let world = tassel_world(&mut app);
    let [mut found, mut wanted]: [Vec<AvatarId>; 2] = [world.avatars().collect(), [&ids[..], &[unowned]].concat()];
    found.sort();
    wanted.sort();
    assert_eq!(found, wanted);
    assert_eq!(world.rig(ids[0]).unwrap().description().springs[0].joints[0].stiffness, 0.2);
}

#[test]
fn a_rollback_brings_back_no_weight_that_was_taken_away() {
    for changes_outfit in [false, true] {
        let mut app = app();
        let (avatar, _) = spawn_avatar(&mut app);
        let mut weights = TasselWeights::default();
        weights.avatar = 0.5;
        weights.set_chain(ChainId::Spring(0), 0.25);
        app.world_mut().entity_mut(avatar).insert(weights);
        app.update();
        let id = id_of(&app, avatar);
        let read = |app: &mut App| {
            let world = tassel_world(app);
            (world.weight(id).unwrap(), world.chain_weight(id, ChainId::Spring(0)).unwrap())
        };
        assert_eq!(read(&mut app), (0.5, 0.25));
        let checkpoint = save(&mut app);
        app.world_mut().entity_mut(avatar).remove::<TasselWeights>();
        if changes_outfit {
            app.world_mut().entity_mut(avatar).insert(pigtails(0.2));
        }
        app.update();

        tassel_world(&mut app).restore_checkpoint(&checkpoint).unwrap();
        app.update();
        assert_eq!(read(&mut app), (1.0, 1.0));
    }
}

#[test]
fn an_empty_checkpoint_and_an_app_without_the_plugin_are_errors() {
    assert!(tassel_world(&mut app()).restore_checkpoint(&TasselCheckpoint::default()).is_err());
    assert!(replay_frame(App::new().world_mut(), 0.01).is_err());
}
