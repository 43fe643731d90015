//! An audit table that is slow, fails before or after its write, or hangs, and the promises about what it holds.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use elicit_runtime::Halt;
use elicit_runtime::dialog::{Decision, Verdict};
use serde_json::Value;

use crate::check;
use crate::fleet::Sabotage;

pub(crate) struct Audit {
    dice: Mutex<fastrand::Rng>,
    sabotage: Sabotage,
    faulty: AtomicBool,
    rows: Mutex<Vec<Decision>>,
    missed_an_effect: AtomicBool,
}

impl Audit {
    pub(crate) fn new(dice: fastrand::Rng, sabotage: Sabotage) -> Self {
        Self {
            dice: Mutex::new(dice),
            sabotage,
            faulty: false.into(),
            rows: Mutex::default(),
            missed_an_effect: false.into(),
        }
    }

    pub(crate) fn set_faulty(&self) {
        self.faulty.store(true, Ordering::SeqCst);
    }

    pub(crate) async fn insert(self: Arc<Self>, decision: Decision) -> Result<(), Halt> {
        let mut dice = self.dice.lock().unwrap().fork();
        tokio::time::sleep(Duration::from_millis(dice.u64(..8))).await;
        let fate = if self.faulty.load(Ordering::SeqCst) { dice.u8(..40) } else { u8::MAX };
        self.rows.lock().unwrap().extend((fate > 1).then_some(decision));
        match fate {
            _ if self.sabotage == Sabotage::AuditFaultsAreHidden => Ok(()),
            0 => std::future::pending().await,
            1 | 2 => Err("simulated".into()),
            _ => Ok(()),
        }
    }

    /// An effect runs just now, which needs a "yes" under each of these keys.
    pub(crate) fn expect(&self, dialog: &str, keys: &[&str], approved: Option<&Value>) {
        let rows = self.rows.lock().unwrap();
        let agrees = |row: &Decision| match &row.fields {
            Some(fields) => row.verdict == Verdict::Approved && fields.parse().ok().as_ref() == approved,
            None => matches!(row.verdict, Verdict::Approved | Verdict::Answered),
        };
        let has_row =
            |key: &&str| rows.iter().any(|row| row.dialog == dialog && row.key == *key && agrees(row));
        self.missed_an_effect.fetch_or(!keys.iter().all(has_row), Ordering::SeqCst);
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        check(!self.missed_an_effect.load(Ordering::SeqCst), "an effect ran without its audit event")?;
        let (rows, mut by_id, mut by_question) =
            (self.rows.lock().unwrap(), BTreeMap::new(), BTreeMap::new());
        for row in rows.iter() {
            let event = (&row.dialog, &row.key, row.verdict);
            check(*by_id.entry(&row.id).or_insert(event) == event, "two events had one id")?;
            // Only a form can be answered more than once.
            let id = by_question.entry((&row.dialog, &row.key)).or_insert(&row.id);
            check(row.key == "order" || **id == row.id, "a repeated event had another id")?;
        }
        Ok(())
    }
}
