//! The command queue, and a world on other threads.

use std::sync::{Arc, Mutex};

use tassel::*;

use super::bench::*;
use crate::common::exact;

#[test]
fn commands_from_many_threads_all_run_each_threads_in_order(backend: Backend) {
    let mut bench = Bench::new(backend, with(exact(), |settings| settings.command_capacity = 1), &spring());
    let log = Arc::new(Mutex::new(Vec::new()));
    let threads = [0, 1, 2, 3].map(|thread| {
        let (commands, log) = (bench.world.commands(), log.clone());
        std::thread::spawn(move || {
            for (number, log) in (0..500).zip(std::iter::repeat(log)) {
                let command = move |_: &mut World| {
                    log.lock().unwrap().push((thread, number));
                    Ok(())
                };
                commands.push(command).unwrap();
            }
        })
    });
    bench.stand(20);
    threads.into_iter().for_each(|thread| thread.join().unwrap());
    bench.stand(1);
    for thread in 0..4 {
        assert!(log.lock().unwrap().iter().filter(|entry| entry.0 == thread).map(|entry| entry.1).eq(0..500));
    }
}

#[test]
fn commands_wait_for_the_step_and_a_failure_stops_none_after_it(backend: Backend) {
    let mut bench = Bench::new(backend, exact(), &spring());
    let (commands, avatar) = (bench.world.commands(), bench.avatar);
    commands.push(move |world| world.set_placement(avatar, along_x(-1.0))).unwrap();
    commands.push(|world| world.reset(AvatarId::from_bits(77))).unwrap();
    commands.push(move |world| world.set_placement(avatar, along_x(0.02))).unwrap();
    assert_eq!(bench.world.placement(avatar), Ok(Placement::IDENTITY));
    assert!(bench.stand(1) < -5.0);
    assert_eq!(bench.results().events(), [Event::CommandFailed(Error::StaleId("avatar"))]);
}

#[test]
fn a_command_that_a_command_queues_runs_in_the_step_after() {
    let mut bench = Bench::new(Backend::Cpu, exact(), &spring());
    let avatar = bench.avatar;
    bench.world.commands().push(move |world| world.commands().push(move |world| world.despawn(avatar))).unwrap();
    for left in [1, 0] {
        bench.world.step(TICK).unwrap();
        assert_eq!(bench.world.avatars().count(), left);
    }
}

#[test]
fn a_full_queue_grows_by_half_or_refuses() {
    let mut bench = Bench::new(Backend::Cpu, with(exact(), |settings| settings.command_capacity = 4), &spring());
    let commands = bench.world.commands();
    let push = |count| (0..count).try_for_each(|_| commands.push(|_| Ok(()))).map(|()| commands.capacity());
    assert_eq!([push(4), push(1), push(2)], [Ok(4), Ok(6), Ok(9)]);
    bench.stand(1);
    bench.change_settings(|settings| settings.command_growth = false);
    assert_eq!([push(4), push(1)], [Ok(4), Err(Error::QueueFull(4))]);
    bench.stand(1);
    assert_eq!(push(4), Ok(4));
}

#[test]
fn a_world_moves_between_threads_and_takes_input_from_several(backend: Backend) {
    let mut bench = Bench::new(backend, exact(), &spring());
    let twin = bench.world.spawn(&Rig::compile(&spring()).unwrap(), Placement::IDENTITY).unwrap();
    bench.stand(1);
    std::thread::scope(|scope| {
        for (_, mut input) in bench.world.inputs() {
            scope.spawn(move || input.pose_mut()[TOP].translation[0] = 0.02);
        }
    });
    let mut bench = std::thread::spawn(move || with(bench, |bench| _ = bench.stand(1))).join().unwrap();
    assert!(bench.angle() < -5.0 && bench.angle() == bench.angle_of(twin, BONE));
}
