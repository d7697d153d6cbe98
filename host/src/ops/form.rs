//! How much of a page a reply shows.

use bridge_protocol::{Advice, Code, Error, Options, Result, limits, prose};

use crate::page::view::Priority;

/// `None` stands for no limit.
pub fn budget(all: bool, asked: Option<usize>) -> Result<Option<usize>> {
    match asked {
        Some(bytes) if bytes < limits::LEAST_BUDGET => Err(Error::new(
            Code::Usage,
            format!("the least budget is {} bytes", limits::LEAST_BUDGET),
            prose!["raise ", Advice::option("budget")],
        )),
        None if all => Ok(None),
        _ => Ok(Some(asked.unwrap_or(limits::BUDGET))),
    }
}

/// For a request that has no way to lift the limit.
pub fn bounded(asked: Option<usize>) -> Result<usize> {
    Ok(budget(false, asked)?.unwrap_or(limits::BUDGET))
}

#[derive(Debug, Clone, Copy)]
pub struct Form {
    pub budget: Option<usize>,
    /// Repeated rows are one line each, and what the agent has seen is counted.
    pub is_brief: bool,
    /// Like controls share a line, and a page is named once.
    pub is_terse: bool,
    /// What comes first where a whole page is new.
    pub priority: Priority,
    /// Nothing of it.
    pub is_quiet: bool,
}

impl Form {
    /// What an action's reply has unless its options say otherwise.
    pub const GLANCE: Self = Self {
        budget: Some(limits::BUDGET),
        is_brief: true,
        is_terse: false,
        priority: Priority::Glance,
        is_quiet: false,
    };

    pub fn of_action(options: &Options) -> Result<Self> {
        let priority = if options.budget.is_none() { Priority::Glance } else { Priority::Overview };
        Ok(Self { budget: budget(false, options.budget)?, priority, is_quiet: options.quiet, ..Self::GLANCE })
    }

    pub fn complete(budget: Option<usize>) -> Self {
        Self { budget, is_brief: false, priority: Priority::Overview, ..Self::GLANCE }
    }
}
