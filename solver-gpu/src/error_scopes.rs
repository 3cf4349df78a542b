//! Catches what wgpu would otherwise panic with, without ever waiting for its answer.

use std::pin::Pin;
use std::sync::{Mutex, PoisonError};
use std::task::{Context, Poll, Waker};

use tassel_model::error::{Error, Result};

type Answer = Pin<Box<dyn Future<Output = Option<wgpu::Error>> + Send>>;

/// Native devices answer at once. An answer that has not come is kept, and fails a later call.
#[derive(Default)]
pub struct ErrorScopes(Mutex<Vec<Answer>>);

impl ErrorScopes {
    pub fn catch<T>(&self, device: &wgpu::Device, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let validation = device.push_error_scope(wgpu::ErrorFilter::Validation);
        let internal = device.push_error_scope(wgpu::ErrorFilter::Internal);
        let memory = device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let outcome = work();
        match self.first_error([memory, internal, validation].map(|scope| Box::pin(scope.pop()) as Answer)) {
            Some(wgpu::Error::OutOfMemory { .. }) => Err(Error::Gpu("the device is out of memory".into())),
            Some(error) => outcome.and(Err(Error::Gpu(error.to_string()))),
            None => outcome,
        }
    }

    fn first_error(&self, answers: impl IntoIterator<Item = Answer>) -> Option<wgpu::Error> {
        let mut pending = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        pending.extend(answers);
        let mut first = None;
        pending.retain_mut(|answer| match answer.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(error) => {
                first = first.take().or(error);
                false
            }
            Poll::Pending => true,
        });
        first
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_late_answer_is_not_waited_for_and_not_lost() {
        let mut answers = vec![Poll::Ready(Some(wgpu::Error::OutOfMemory { source: "full".into() })), Poll::Pending];
        let late: Answer = Box::pin(std::future::poll_fn(move |_| answers.pop().unwrap()));
        let scopes = ErrorScopes::default();
        assert!(scopes.first_error([late]).is_none());
        assert!(matches!(scopes.first_error([]), Some(wgpu::Error::OutOfMemory { .. })));
        assert!(scopes.first_error([]).is_none());
    }
}
