//! `verify`: a stored table, checked again by the plain oracle.

use grundy_core::game::{Game, Need};
use grundy_core::line::At;
use grundy_graphs::read::nauty::Coded;
use grundy_graphs::{Graph, GraphNaming, NamedGraph};
use grundy_misere::quotient::{DEFAULT_BUDGET, Task};
use grundy_positions::catalogue::Resolver;
use grundy_positions::on_heaps::{along, on_heaps};
use grundy_positions::position::Part;
use grundy_positions::typed::PositionTemplate;
use grundy_sequencer::Analyst;
use grundy_verify::{Inquiry, Readers, Suggester};
pub use grundy_verify::{Verification, VerifyRequest};
use serde_json::{Value, json};

use crate::notation::{stored_game, without_file};
use crate::threads::on_pool;
use crate::{Control, Error, QuotientAnswer, Result, TableRequest};

const READERS: Readers = Readers {
    game: stored_game,
    sequence: |game, at, names, values| match at {
        Some(at) => along(game, &At::parse(at, names)?, values),
        None => on_heaps(game),
    },
    template: |text, variables| Ok(Resolver::STORED.template(text, variables)?.0),
    member: |text, lets| {
        Ok(Resolver::STORED.family(text, lets, None)?.members(0..1)?.game(0).name())
    },
    position: |words, variables| {
        let template = PositionTemplate::parse(Resolver::STORED, words, variables)?;
        Ok(Box::new(move |values| {
            let parts = template.position(None, values)?.parts.into_iter();
            let plain =
                |game: Game| if game.is_on_graphs() { Ok(game) } else { stored_game(&game.name()) };
            parts.map(|part| Ok((plain(part.game)?, part.heaps))).collect()
        }))
    },
    on_graph: |game, text| {
        let graph = Graph::of_coded(Coded::new(text)?);
        let size = [graph.vertices(), graph.edge_count()].map(|count| count as u64);
        let Part { game, heaps } =
            Part::on_graph(game, NamedGraph::new(graph, "", GraphNaming::Numbers))?;
        Ok((game, heaps, size))
    },
    numbers: grundy_positions::numbers,
    bounds: |request, shape| {
        let keys = ["heaps", "min", "max", "mins", "maxes", "sorted", "up_to"];
        let given = keys.iter().filter_map(|&key| Some((key, request.get(key)?.clone())));
        serde_json::from_str::<TableRequest>(&Value::from_iter(given).to_string())
            .map_err(|cause| Error::input(format!("the table's request is damaged: {cause}")))?
            .bounds(shape)
    },
};

const ENGINES: Suggester = Suggester {
    period: |game, play, need, limit, control| {
        let analyst = Analyst::new(play, limit, control)?;
        Ok(match need {
            Need::Outcome => analyst.outcomes(game, None, None)?.proved(),
            Need::Value => analyst.grundy(game, None)?.verdict.proved(),
        })
    },
    quotient: |game, to, budget, control| {
        let quotient = Task { game, to, budget: budget.max(DEFAULT_BUDGET), control }.run()?;
        Ok(json!(QuotientAnswer::new(game, &quotient, to)))
    },
    limit: |game, play| grundy_sequencer::route(game, play, u64::MAX).default_limit(),
};

/// Checks a stored table against the plain oracle, which shares no shortcut with what wrote it. A
/// certificate of [`prove`](crate::prove) is proved again, and counts as one row.
///
/// A wrong row is no error, and nor is one that could not be checked: go by
/// [`Verification::is_confirmed`].
pub fn verify(request: &VerifyRequest, control: &Control) -> Result<Verification> {
    on_pool(control, || {
        if let Some(verification) = crate::proofs::verify_certificate(request, control)? {
            return Ok(verification);
        }
        let table = crate::stored::open_for_meaning(&request.file, control)?;
        let has = |name: &str| table.fields().iter().any(|field| field.name == name);
        if has("option") && !has("heap") && !has("h1") {
            return Err(Error::input(
                "a table of options names its positions in words, which verify does not read; let table or values list them, and verify that",
            ));
        }
        if has("numeration") && has("states") {
            return Err(Error::input(
                "a table of theorems holds no proofs; let prove write a game's certificate to a .json file, and verify that",
            ));
        }
        let request = &mut request.clone();
        request.game = request.game.as_deref().map(|game| without_file(game, &[])).transpose()?;
        let inquiry = Inquiry { request, read: &READERS, suggest: &ENGINES, control };
        grundy_verify::verify(&*table, inquiry)
    })
}
